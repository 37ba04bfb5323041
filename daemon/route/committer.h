#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "core/sink.h"
#include "core/source.h"
#include "route/crew.h"
#include "route/report.h"

namespace ackbridge::route {

// Stores what the crew finishes, in order, until the crew has halted. Across brokers it has two
// threads, so that one batch is acknowledged while the next is stored. An error halts the crew.
class Committer {
 public:
  // `sink` is null if the route stays on one broker.
  Committer(const Plan& plan, Crew& crew, Source& source, Sink* sink, Scoreboard& scoreboard);

  // Returns when the crew has halted and all that it finished is settled or given up.
  void join();
  [[nodiscard]] bool has_settled() const { return has_settled_; }

 private:
  struct Stored {
    std::unique_ptr<Tray> tray;  // Null: there will be no more.
    uint64_t receipt = 0;
    Clock::time_point started;
  };

  void store();
  void acknowledge();
  void hand_over(Stored stored);
  void settle(Stored stored);
  void count(const Tray& tray, Clock::duration took);

  const Plan& plan_;
  Crew& crew_;
  Source& source_;
  Sink* sink_;
  Scoreboard& scoreboard_;
  std::atomic<bool> settle_failed_ = false;
  std::atomic<bool> has_settled_ = false;
  Clock::time_point next_warning_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Stored> handed_over_;
  std::jthread acknowledger_;
  std::jthread storer_;
};

}  // namespace ackbridge::route
