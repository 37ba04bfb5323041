#pragma once

#include <cstddef>
#include <functional>

#include "http/message.h"

namespace ackbridge::http {

// What a request needs of its token.
enum class Access {
  open,  // No token: health checks.
  read,
  push,
  write,
  admin,
};

// What a server serves. Both functions are called from many threads at once.
struct Service {
  // May block: every connection has its own thread. An exception becomes a 500.
  std::function<Response(const Request&)> handle;
  // Asked before the body is read.
  std::function<Access(const Request&)> access = [](const Request&) { return Access::admin; };
  size_t body_bytes_max = size_t{1} << 20;
  size_t connections_max = 256;
};

}  // namespace ackbridge::http
