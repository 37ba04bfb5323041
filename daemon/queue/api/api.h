// The built-in queue over HTTP, as Queen MQ 1.x speaks it. docs/http-api.md has the routes.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "config/listener.h"
#include "core/result.h"
#include "http/message.h"

namespace ackbridge::queue {

class Store;

struct ApiLimits {
  size_t body_bytes_max = size_t{64} << 20;
  size_t connections_max = 4096;  // Long polls may hold three quarters of them.
};

// Answers every request under /ackbridge/v1/, for a token that may write.
using Bridge = std::function<http::Response(const http::Request&)>;

class Api {
 public:
  // Serves from now on, whether or not the database is up. Fails if the address cannot be bound.
  static Result<std::unique_ptr<Api>> start(std::shared_ptr<Store> store, const config::Listener& listener,
                                            Bridge bridge = {}, const ApiLimits& limits = {});

  // Stops: ends the store's long polls, for good, and answers the requests in hand.
  virtual ~Api() = default;

  [[nodiscard]] virtual uint16_t port() const = 0;
};

}  // namespace ackbridge::queue
