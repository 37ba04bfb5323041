#include "route/plan.h"

#include <algorithm>

namespace ackbridge::route {

Broker* Plan::transactional_broker() const {
  const auto slot = std::ranges::find(slots, false, &Slot::direct);
  return slot == slots.end() ? nullptr : slot->broker.get();
}

bool Plan::crosses_brokers() const {
  const Broker* destination = transactional_broker();
  return destination != nullptr && destination != broker.get();
}

Destinations Plan::destinations(const Broker* where, std::optional<bool> direct) const {
  Destinations found;
  for (const Slot& slot : slots) {
    const bool wanted = slot.broker.get() == where && slot.direct == direct.value_or(slot.direct);
    found.push_back(wanted ? slot.destination : Destination{});
  }
  return found;
}

size_t Plan::batch_max() const {
  size_t best = broker->best_batch();
  for (const Slot& slot : slots) best = std::max(best, slot.broker->best_batch());
  return policy.batch_max == 0 ? best : std::min(best, policy.batch_max);
}

std::vector<Finding> Plan::inspect() const {
  std::vector<Broker*> brokers{broker.get()};
  for (const Slot& slot : slots) {
    if (!std::ranges::contains(brokers, slot.broker.get())) brokers.push_back(slot.broker.get());
  }
  std::vector<Finding> findings;
  for (Broker* each : brokers) {
    const auto found =
        each->inspect(each == broker.get() ? &source : nullptr, destinations(each, std::nullopt));
    if (found) findings.insert(findings.end(), found->begin(), found->end());
  }
  return findings;
}

}  // namespace ackbridge::route
