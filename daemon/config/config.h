// A checked config file, as plain structs. docs/config.md describes the keys.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "config/listener.h"
#include "config/place.h"
#include "config/queue.h"
#include "config/redis.h"
#include "config/route.h"
#include "core/log.h"

namespace ackbridge::config {

struct Broker {
  std::string name;
  Place place;
  std::variant<Redis, Queue> settings;
};

struct Config {
  std::vector<Broker> brokers;
  std::optional<Listener> admin;
  std::vector<Placed<std::string>> plugin_folders;  // Absolute.
  log::Level log_level = log::Level::info;
  std::vector<Route> routes;
};

}  // namespace ackbridge::config
