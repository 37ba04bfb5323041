// What the operator's commands share. They go to the brokers themselves, so they need no daemon or plugin.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "admin/steering.h"
#include "cli/commands.h"
#include "cli/wiring.h"
#include "core/json_builder.h"

namespace ackbridge::cli {

// A stream or queue.
struct Target {
  WiredBroker broker;
  Subscription subscription;
};

struct Desk {
  const Arguments& arguments;
  config::Config config;
  WiredBrokers brokers;

  [[nodiscard]] Result<admin::Steering> steering(const std::string& route) const;
  // `BROKER:NAME`, or the source of a route.
  [[nodiscard]] Result<Target> place(const std::string& target) const;
  // As fetch_status(), from the config's admin listener.
  [[nodiscard]] Result<std::string> ask_daemon() const;
  // Prints one or the other, as the command line asks.
  void answer(const JsonObject& json, std::string_view sentence) const;
};

// The JSON of a running daemon's /api/status.
Result<std::string> fetch_status(const std::string& url, const std::string& token,
                                 const std::string& ca_file);

// Reports the error, if there is one.
int exit_status_of(const Status& status);
// Loads the config, runs `command`, reports its error, and returns the exit status.
int at_desk(const Arguments& arguments, const std::function<Status(const Desk&)>& command);

[[nodiscard]] std::vector<std::string> route_names(const config::Config& config);

}  // namespace ackbridge::cli
