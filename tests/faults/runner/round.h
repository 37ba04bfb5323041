#pragma once

#include <map>
#include <string>
#include <string_view>

#include "faults/runner/world.h"

namespace ackbridge::faults {

struct Tally {
  size_t struck = 0;
  size_t missed = 0;  // It found nothing to hit.
};

struct RoundResult {
  [[nodiscard]] bool passed() const { return violations.total() == 0 && failure.empty(); }

  size_t inputs = 0;
  std::map<std::string_view, Tally> tallies;  // By fault.
  Violations violations;
  std::string failure;  // What else went wrong.
  std::string logs;
};

RoundResult play(const Schedule& schedule, const Setting& setting);

}  // namespace ackbridge::faults
