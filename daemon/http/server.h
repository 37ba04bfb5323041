#pragma once

#include <cstdint>
#include <memory>

#include "config/listener.h"
#include "core/result.h"
#include "http/service.h"

namespace ackbridge::http {

// An HTTP/1.1 listener. It checks tokens and limits, and keeps web pages away from a listener that has
// no token, before the service sees a request.
class Server {
 public:
  // Serves from now on. Fails, naming the address, if that cannot be bound. Port 0 takes a free port.
  static Result<std::unique_ptr<Server>> start(const config::Listener& listener, Service service);
  // Fails as start() would, except for a port that is in use.
  static Status check(const config::Listener& listener);

  // Stops: closes idle connections at once, and waits for the handlers that are running.
  virtual ~Server() = default;

  [[nodiscard]] virtual uint16_t port() const = 0;
  // The service's limit, or less if the process may not open that many files.
  [[nodiscard]] virtual size_t connections_max() const = 0;
};

}  // namespace ackbridge::http
