#pragma once

#include <string_view>

#include "redis/resp.h"

namespace ackbridge::redis {

// A call of one of the files in lua/. It always goes as EVAL, so that NOSCRIPT cannot strike in the middle
// of a transaction.
struct Script {
  std::string_view source;
  Command keys;
  Command arguments;

  Script& with(const auto&... more) {
    arguments.add(more...);
    return *this;
  }

  [[nodiscard]] Command command() const;
};

}  // namespace ackbridge::redis
