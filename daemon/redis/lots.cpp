#include "redis/lots.h"

#include <algorithm>

namespace ackbridge::redis {
namespace {

size_t count_in(const Lots::Lot& lot, std::span<const Verdict> verdicts) {
  if (lot.unsettled == 0) return 0;
  return std::ranges::count_if(verdicts, [&](const Verdict& verdict) { return lot.holds(verdict.input); });
}

}  // namespace

size_t Lots::find_free() const {
  const std::scoped_lock lock(mutex_);
  const auto* const free = std::ranges::find(lots_, 0, &Lot::unsettled);
  return free == lots_.end() ? 0 : free - lots_.begin() + 1;
}

void Lots::fill(size_t number, std::span<const Input> inputs) {
  const std::scoped_lock lock(mutex_);
  lots_.at(number - 1) = {number, inputs, inputs.size()};
}

std::vector<Lots::Lot> Lots::finished_by(std::span<const Verdict> verdicts) const {
  const std::scoped_lock lock(mutex_);
  std::vector<Lot> finished;
  for (const Lot& lot : lots_) {
    if (lot.unsettled > 0 && count_in(lot, verdicts) == lot.unsettled) finished.push_back(lot);
  }
  return finished;
}

void Lots::settle(std::span<const Verdict> verdicts) {
  const std::scoped_lock lock(mutex_);
  for (Lot& lot : lots_) lot.unsettled -= count_in(lot, verdicts);
}

}  // namespace ackbridge::redis
