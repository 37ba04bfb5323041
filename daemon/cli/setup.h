// A config with its plugins loaded and its handlers bound: all that can be checked offline.
#pragma once

#include <expected>
#include <map>
#include <memory>
#include <string>

#include "config/config.h"
#include "config/diagnostic.h"
#include "config/load.h"
#include "core/handler.h"

namespace ackbridge::cli {

struct Setup {
  config::Config config;                                     // Each route's slots are in its handler's order.
  std::map<std::string, std::shared_ptr<Handler>> handlers;  // By route; none for one that forwards.
  std::map<std::string, uint64_t> plugin_hashes;  // By route: of the file that its handler is from.
};

std::expected<Setup, config::Diagnostics> bind_handlers(config::Config config);
std::expected<Setup, config::Diagnostics> load_setup(const std::string& path,
                                                     config::Purpose purpose = config::Purpose::run);

// Prints the mistakes, and returns the exit status for them.
int report_mistakes(const config::Diagnostics& mistakes, bool as_json);

}  // namespace ackbridge::cli
