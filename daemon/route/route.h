#pragma once

#include <thread>

#include "core/event.h"
#include "route/crew.h"
#include "route/plan.h"
#include "route/report.h"

namespace ackbridge::route {

// Runs a plan on threads of its own, one session after another, waiting out every failure. Any thread.
class Route {
 public:
  explicit Route(Plan plan);
  // Drains, however long a handler takes.
  ~Route();

  void request_stop() { stop_.set(); }
  // Whether it has drained in time.
  bool wait_until_stopped(Clock::time_point deadline) { return stopped_.wait_for(deadline - Clock::now()); }

  [[nodiscard]] Report report() const;
  // Whether it has been silent for longer than a handler or a broker can explain.
  [[nodiscard]] bool is_stalled() const;
  // Whether a handler hangs, so that only a restart can free its worker. Call it a few times a second.
  bool watch_calls() { return crew_.watch_calls(); }

 private:
  void run();

  const Plan plan_;
  const Outlets outlets_;
  Scoreboard scoreboard_;
  Crew crew_;
  Event stop_;
  Event stopped_;
  std::jthread thread_;
};

}  // namespace ackbridge::route
