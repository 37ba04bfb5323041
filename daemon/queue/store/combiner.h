#pragma once

#include <cstddef>
#include <future>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

namespace ackbridge::queue {

// Lets concurrent callers share one round trip, with no timer and no thread: the first to join a round does
// its work, once the round before has ended. A job is taken up only by work that starts after it came.
template <class Job>
class Combiner {
 public:
  // Returns when `work`, on this thread or another's, has been given `job`. Every caller passes the same
  // `work`.
  template <class Work>
  void run(Job& job, size_t bytes, const Work& work) noexcept {
    std::unique_lock lock(mutex_);
    if (open_ != nullptr && open_->bytes < bytes_max) {
      open_->jobs.push_back(&job);
      open_->bytes += bytes;
      const std::shared_future<void> finished = open_->finished;
      lock.unlock();
      finished.wait();
      return;
    }

    std::promise<void> for_members;
    std::promise<void> for_successor;
    Round round{{&job}, bytes, for_members.get_future()};
    open_ = &round;
    if (const auto turn = std::exchange(next_turn_, for_successor.get_future()); turn.valid()) {
      lock.unlock();
      turn.wait();
      lock.lock();
    }
    if (open_ == &round) open_ = nullptr;
    lock.unlock();
    work(std::span<Job* const>(round.jobs));
    for_successor.set_value();
    for_members.set_value();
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

  struct Round {
    std::vector<Job*> jobs;
    size_t bytes;
    std::shared_future<void> finished;  // One call wakes all who wait for it.
  };

  std::mutex mutex_;
  Round* open_ = nullptr;  // The last round, until its work starts.
  std::future<void> next_turn_;
};

}  // namespace ackbridge::queue
