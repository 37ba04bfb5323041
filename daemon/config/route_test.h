// One of the file's `tests:`: an input for a route, and what must come of it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "config/place.h"

namespace ackbridge::config {

using Headers = std::vector<std::pair<std::string, std::string>>;

// What is empty is not compared.
struct ExpectedOutput {
  std::string body;
  std::optional<Headers> headers;
  std::optional<std::string> id;
  std::optional<std::string> partition;
};

struct RouteTest {
  std::string name;
  Place place;
  std::string route;

  std::string body;
  Headers headers;
  std::string id;
  std::string partition;
  uint32_t attempt = 1;

  std::string outcome;
  std::string reason;                                      // Part of it.
  std::map<std::string, std::vector<ExpectedOutput>> out;  // By slot. Every other slot must get nothing.
};

}  // namespace ackbridge::config
