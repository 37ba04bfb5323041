#pragma once

#include <map>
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
  bool to_queue = false;
};

struct Route {
  std::string name;
  Place place;
  std::string broker;
  Subscription source;  // All but `needs_body` and `key_of`.
  std::optional<Path> key;
  Policy policy;
  Placed<std::string> handler;                 // Empty: forward.
  Placed<std::string> options;                 // As JSON; `{}` if there are none.
  std::map<std::string, Place> option_places;  // Where the value of each option begins.
  std::vector<Slot> out;
  bool from_queue = false;
  std::string fingerprint;  // Differs if, and only if, its expanded settings do. Its brokers have their own.

  // The place of `line` (from 1; 0 for any) within the value of `option`, or else that of the options.
  [[nodiscard]] Place place_of_option(const std::string& option, int line) const;
};

}  // namespace ackbridge::config
