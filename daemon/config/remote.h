#pragma once

#include <string>

namespace ackbridge::config {

// A queue that is reached over HTTP.
struct Remote {
  std::string url;  // Holds no secret.
  std::string token;
  std::string ca_file;
  bool queen_api_only = false;
};

}  // namespace ackbridge::config
