#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <unordered_map>
#include <vector>

#include "route/agenda.h"
#include "route/plan.h"
#include "route/report.h"
#include "route/runner.h"

namespace ackbridge::route {

// A route's workers, and everything between a read and its acknowledgement. It bounds the bytes in
// flight, which is the route's back-pressure. It outlives sessions, so handlers are set up once.
class Crew {
 public:
  Crew(const Plan& plan, const Outlets& outlets);
  ~Crew();

  // Starts the workers, and waits for the handler's set-up on each.
  Status start();
  // Ends the workers, and waits for the handler's tear-down on each.
  void dismiss();

  // The reader's.

  // How many inputs to read now: 0 if there is still no room after `wait`.
  size_t demand(Millis wait);
  void admit(std::unique_ptr<Batch> batch);
  // Whether the next read is likely to be full. admit() notes it too.
  void note_backlog(bool has_backlog);
  // Waits until every admitted input has been started, or the crew has halted.
  void wait_until_started(Millis timeout);
  // Drops whatever is left, ready for another session. Call it after take() has returned null.
  void reset();

  // The committer's.

  // Waits for finished inputs. Null once the crew has halted and nothing more will finish.
  std::unique_ptr<Tray> take();
  // Frees what a tray held, after its commit.
  void release(std::unique_ptr<Tray> tray);

  // Anyone's.

  // Starts no more inputs. Those that are running still finish. The first `cause` is kept.
  void halt(std::optional<Error> cause = std::nullopt);
  [[nodiscard]] bool halted() const;
  [[nodiscard]] std::optional<Error> failure() const;
  [[nodiscard]] bool is_empty() const;
  [[nodiscard]] Histogram handler_seconds() const;
  // Call it a few times a second. Finds the calls that are slow, and notes as an incident each that is far
  // past its timeout. Whether there is such an incident.
  bool watch_calls();

  static constexpr size_t batch_bytes_max = size_t{2} << 20;  // Of a read, and of a commit.

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct Desk {
    std::vector<const Input*> call;  // Empty while the worker is idle.
    uint64_t calls = 0;
    // The watchdog's, so that a worker need not read the clock for it.
    uint64_t watched_call = 0;
    Clock::time_point watched_since;
    std::jthread thread;
  };

  void work(Desk& desk);
  void serve(Desk& desk, Runner& runner);
  bool wait_for_work(Lock& lock);
  void deposit(Tray& finished);
  void halt_locked(std::optional<Error> cause);

  [[nodiscard]] size_t read_target() const;
  [[nodiscard]] bool has_room() const;
  [[nodiscard]] bool can_start() const;
  [[nodiscard]] bool is_resting() const { return running_ == 0 && !can_start(); }
  [[nodiscard]] bool is_full(const Tray& tray) const;

  const Plan& plan_;
  const Outlets& outlets_;
  const size_t batch_max_;
  const size_t finished_max_;        // A batch for each stage of the commit, and one that waits.
  std::optional<Runner> forwarder_;  // Without a handler the reader does the work, and there are no desks.

  mutable std::mutex mutex_;
  std::condition_variable for_reader_;
  std::condition_variable for_workers_;
  std::condition_variable for_committer_;

  std::deque<Desk> desks_;
  size_t setting_up_ = 0;
  bool dismissed_ = false;
  bool halted_ = false;
  std::optional<Error> failure_;

  std::unordered_map<Batch*, std::unique_ptr<Batch>> batches_;
  Agenda agenda_;
  size_t running_ = 0;  // Calls.
  size_t sleeping_ = 0;
  bool deputy_waits_ = false;
  std::deque<std::unique_ptr<Tray>> trays_;

  size_t input_bytes_ = 0;
  size_t output_bytes_ = 0;
  size_t finished_ = 0;  // Inputs with a verdict that is not yet settled.

  // Estimates that size the next read.
  double seconds_per_input_ = 0.01;
  bool has_slow_call_ = false;  // One that is still running, and so is not in the average.
  size_t read_count_max_ = 8;
  bool has_backlog_ = false;  // The reader's alone.
  Histogram handler_seconds_;
};

}  // namespace ackbridge::route
