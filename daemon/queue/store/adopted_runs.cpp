#include "queue/store/adopted_runs.h"

#include <algorithm>

namespace ackbridge::queue {

void AdoptedRuns::keep(const Rest& rest, Clock::time_point due) {
  const std::lock_guard lock(mutex_);
  by_due_.emplace(due, rest);
}

std::vector<Pick> AdoptedRuns::take(const Demand& demand) {
  const std::lock_guard lock(mutex_);
  std::vector<Pick> picks;
  const auto now = Clock::now();
  const auto sharers = static_cast<int64_t>(std::min(demand.spread, by_due_.size()));
  for (int64_t left = demand.count; left > 0 && !by_due_.empty() && by_due_.begin()->first <= now;) {
    const Rest rest = by_due_.extract(by_due_.begin()).mapped();
    picks.push_back({rest.partition,
                     std::max<int64_t>(std::min({rest.end - rest.next, left, demand.count / sharers}), 1)});
    left -= picks.back().count;
  }
  return picks;
}

Clock::time_point AdoptedRuns::next_look() {
  constexpr Millis check_interval{5};
  if (in_flight > 0) return Clock::now() + check_interval;
  const std::lock_guard lock(mutex_);
  return by_due_.empty() ? Clock::time_point::max() : by_due_.begin()->first;
}

}  // namespace ackbridge::queue
