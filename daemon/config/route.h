#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/place.h"
#include "core/broker.h"
#include "core/policy.h"

namespace ackbridge::config {

struct Slot {
  std::string name;
  Place place;
  std::string broker;
  Destination destination;
  bool direct = false;
  std::string partition;  // Empty unless fixed.
  std::optional<Path> partition_by;
};

struct Route {
  std::string name;
  Place place;
  std::string broker;
  Subscription source;  // All but `needs_body` and `key_of`.
  std::optional<Path> key;
  Policy policy;
  Placed<std::string> handler;  // Empty: forward.
  Placed<std::string> options;  // As JSON; `{}` if there are none.
  std::vector<Slot> out;
};

}  // namespace ackbridge::config
