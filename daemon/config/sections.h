// Each part of the file: its keys, and how its checked values become a struct.
// A reader reports what the table alone cannot, and skips values that are already faulty.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/config.h"
#include "config/value.h"

namespace ackbridge::config {

// listener_keys.cpp
Keys listener_keys();
// Empty if the section is not given.
std::optional<Listener> read_listener(const Value& section, Diagnostics& diagnostics);
// Adds the file of its JWT key, if any, to `files`, and returns what the file holds now, for a fingerprint.
std::string watch_public_key(const std::optional<Listener>& listener, std::vector<std::string>& files);
// The host and port of `HOST:PORT`.
std::optional<Listener> parse_address(std::string_view address);
// Reports one that an HTTP header cannot carry.
std::string read_token(const Value& token, Diagnostics& diagnostics);
// The absolute path; reports a file that cannot be read.
std::string read_pem_path(const Value& file, Diagnostics& diagnostics);

// redis_keys.cpp
// Those beside `url`.
Keys redis_keys();
Redis read_redis(const Value& broker, Diagnostics& diagnostics);
// Equal for two brokers that are known to hold the same streams.
std::string server_of(const Redis& redis);

// remote_keys.cpp
Keys remote_keys();
Remote read_remote(const Value& broker, Diagnostics& diagnostics);

// broker_keys.cpp
struct KnownBroker {
  std::string name;
  std::optional<bool> has_streams;  // Empty if a mistake hides its kind.
  std::string server;               // Equal for two names of one server. May hold a secret.
};
using KnownBrokers = std::vector<KnownBroker>;

Keys broker_keys();
// Adds the broker to `config`, unless a mistake hides its kind.
KnownBroker read_broker(const Value& broker, Config& config, Diagnostics& diagnostics);

// route_keys.cpp and route.cpp
Keys route_keys();
// One for each stream of its source, all of the same name.
std::vector<Route> read_route(const Value& route, const KnownBrokers& brokers, Diagnostics& diagnostics);

// test_keys.cpp
Keys test_keys();
RouteTest read_test(const Value& test, const std::vector<Route>& routes, Diagnostics& diagnostics);

// flow_checks.cpp: what no single route shows.
void check_flow(const std::vector<Route>& routes, const KnownBrokers& brokers, Diagnostics& diagnostics);

}  // namespace ackbridge::config
