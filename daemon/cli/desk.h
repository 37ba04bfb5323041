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
struct Place {
  WiredBroker broker;
  Subscription subscription;
};

struct Desk {
  const Arguments& arguments;
  config::Config config;
  WiredBrokers brokers;

  [[nodiscard]] Result<admin::Steering> steering(const std::string& route) const;
  // `BROKER:NAME`, or the source of a route.
  [[nodiscard]] Result<Place> place(const std::string& target) const;
  // The JSON of the running daemon's /api/status.
  [[nodiscard]] Result<std::string> ask_daemon() const;
  // Prints one or the other, as the command line asks.
  void answer(const JsonObject& json, std::string_view sentence) const;
};

// Loads the config, runs `command`, reports its error, and returns the exit status.
int at_desk(const Arguments& arguments, const std::function<Status(const Desk&)>& command);

[[nodiscard]] std::vector<std::string> route_names(const config::Config& config);

}  // namespace ackbridge::cli
