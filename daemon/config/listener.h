#pragma once

#include <cstdint>
#include <string>

namespace ackbridge::config {

struct Listener {
  std::string host;
  uint16_t port = 0;
  std::string token;  // Empty only on loopback, or with `auth: none`.
};

}  // namespace ackbridge::config
