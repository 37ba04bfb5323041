#pragma once

#include <mutex>

#include "core/event.h"
#include "route/committer.h"
#include "route/consumer_name.h"
#include "route/janitor.h"
#include "route/open_receipts.h"
#include "route/takeover.h"

namespace ackbridge::route {

// What a route carries from one session to the next.
struct Continuity {
  Coroner coroner;
  std::string epoch;
  std::set<std::string> former_epochs;  // Whose receipts are still to be purged.
  bool inspected = false;
  // The last session failed, and no later one has yet shown that the cause is gone.
  bool failing = false;
};

// A route's life under one consumer name. It ends at the first error, leaving whatever is unsettled to
// the takeover that begins the next one.
class Session {
 public:
  Session(const Plan& plan, Crew& crew, Scoreboard& scoreboard, Continuity& continuity, Event& stop);

  // Reads on the calling thread until `stop` is set, then drains.
  Status run();

 private:
  Status open_sink(const Tenure& tenure);
  Status stand_by();
  Status read(const Committer& committer, uint64_t origin);
  Status take_over(bool is_first);
  Status close();

  void keep(Event& done);
  Status keep_once();

  void enter(State state);
  [[nodiscard]] bool is_ending() const { return stop_.is_set() || crew_.halted(); }

  const Plan& plan_;
  Crew& crew_;
  Scoreboard& scoreboard_;
  Continuity& continuity_;
  Event& stop_;

  ConsumerName name_;
  std::unique_ptr<Source> source_;
  std::unique_ptr<Sink> sink_;
  Takeover takeover_;
  OpenReceipts open_receipts_;
  std::optional<Janitor> janitor_;  // Once the sink is open.
  std::mutex control_;              // Held for the calls that the reader and the keeper share.
  Clock::time_point next_survey_;
  std::atomic<bool> paused_ = false;
};

}  // namespace ackbridge::route
