#pragma once

#include <optional>
#include <string>

#include "config/listener.h"

namespace ackbridge::config {

// The built-in queue.
struct Queue {
  std::string url;  // As libpq takes it. Holds the password.
  std::optional<Listener> serve;
};

}  // namespace ackbridge::config
