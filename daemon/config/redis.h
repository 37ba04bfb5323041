#pragma once

#include <cstdint>
#include <string>

namespace ackbridge::config {

struct Redis {
  std::string host;
  uint16_t port = 6379;
  std::string socket_path;  // In place of host and port.
  std::string user;
  std::string password;
  int database = 0;
};

}  // namespace ackbridge::config
