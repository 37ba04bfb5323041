#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/test_run.h"

namespace ackbridge::cli {

// An empty side has nothing at that place.
struct Difference {
  std::string place;  // Such as `out.shipments[1].body.item`.
  std::optional<std::string> expected;
  std::optional<std::string> actual;
};

// Bodies that are both JSON are compared by value: whatever the order of members or the spelling of numbers.
std::vector<Difference> differences(const config::RouteTest& test, const Observed& observed);

}  // namespace ackbridge::cli
