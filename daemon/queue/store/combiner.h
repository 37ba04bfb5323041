#pragma once

#include <semaphore.h>

#include <cstddef>
#include <deque>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

namespace ackbridge::queue {

// Lets concurrent callers share one round trip, with no timer and no thread: whoever finds nothing in
// progress does the work of all who are waiting. A job is taken up only by work that starts after it came.
template <class Job>
class Combiner {
 public:
  // Returns when `work`, on this thread or another's, has been given `job`. Every caller passes the same
  // `work`.
  template <class Work>
  void run(Job& job, size_t bytes, const Work& work) noexcept {
    Ticket own(job, bytes);
    std::unique_lock lock(mutex_);
    waiting_.push_back(&own);
    if (std::exchange(busy_, true)) {
      lock.unlock();
      while (sem_wait(&own.called) != 0) {
      }
      if (own.done) return;
      lock.lock();
    }

    std::vector<Ticket*> tickets;
    std::vector<Job*> jobs;
    for (size_t total = 0; !waiting_.empty() && total < bytes_max; waiting_.pop_front()) {
      total += waiting_.front()->bytes;
      tickets.push_back(waiting_.front());
      jobs.push_back(waiting_.front()->job);
    }
    lock.unlock();
    work(std::span<Job* const>(jobs));

    lock.lock();
    busy_ = !waiting_.empty();
    Ticket* const successor = busy_ ? waiting_.front() : nullptr;
    lock.unlock();
    if (successor != nullptr) sem_post(&successor->called);
    for (Ticket* ticket : std::span(tickets).subspan(1)) {
      ticket->done = true;
      sem_post(&ticket->called);
    }
  }

  // For work that needs no input, and whose result is the same for all.
  template <class Work>
  void share(Job& result, const Work& work) {
    run(result, 0, [&](std::span<Job* const> results) {
      const Job outcome = work();
      for (Job* each : results) *each = outcome;
    });
  }

 private:
  static constexpr size_t bytes_max = size_t{4} << 20;

  struct Ticket {
    Ticket(Job& its_job, size_t its_bytes) : job(&its_job), bytes(its_bytes) { sem_init(&called, 0, 0); }
    Ticket(const Ticket&) = delete;
    Ticket& operator=(const Ticket&) = delete;
    ~Ticket() { sem_destroy(&called); }

    Job* job;
    size_t bytes;
    bool done = false;
    sem_t called{};  // Unlike std::binary_semaphore, it may be destroyed as soon as the wait is over.
  };

  std::mutex mutex_;
  std::deque<Ticket*> waiting_;
  bool busy_ = false;
};

}  // namespace ackbridge::queue
