#pragma once

#include <vector>

#include "config/listener.h"
#include "core/result.h"

namespace ackbridge::http {

// A listening socket, for its user to close.
struct Bound {
  int socket = -1;
  uint16_t port = 0;
  bool is_loopback = false;
};

// Binds every address of the host, since a client of `localhost` may try either family.
Result<std::vector<Bound>> bind_listener(const config::Listener& listener);

}  // namespace ackbridge::http
