// Gives a test's input to its route, with the route's own runner and encoders but no broker.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "cli/setup.h"

namespace ackbridge::cli {

struct ObservedOutput {
  std::string body;
  config::Headers headers;
  std::string id;
  std::string partition;
};

struct Observed {
  std::string outcome;  // As a test names it.
  std::string reason;
  std::map<std::string, std::vector<ObservedOutput>> out;  // What each slot's destination would store.
};

// Each run has a new worker, so that no test depends on another. Fails if its set-up does.
Result<Observed> run_route_test(const config::RouteTest& test, const Setup& setup);

}  // namespace ackbridge::cli
