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
#include "config/remote.h"
#include "config/route.h"
#include "config/route_test.h"
#include "core/log.h"

namespace ackbridge::config {

struct Broker {
  std::string name;
  std::variant<Redis, Queue, Remote> settings;
  std::string fingerprint;  // Differs if, and only if, its expanded settings do.
};

struct Config {
  std::vector<Broker> brokers;
  std::optional<Listener> admin;
  std::string admin_fingerprint;
  std::vector<Placed<std::string>> plugin_folders;  // Absolute.
  log::Level log_level = log::Level::info;
  bool log_json = false;
  std::vector<Route> routes;  // A route that reads several streams is here once for each, side by side.
  std::vector<RouteTest> tests;
  std::vector<std::string> files;  // Every file that was read, those of `${file:...}` too. Absolute.
};

}  // namespace ackbridge::config
