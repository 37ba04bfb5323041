#pragma once

#include <memory>
#include <span>
#include <string>

#include "config/redis.h"
#include "core/arena.h"
#include "core/clock.h"
#include "core/result.h"
#include "redis/resp.h"

struct redisContext;

namespace ackbridge::redis {

// A server that neither sends nor takes a byte for this long is away.
inline constexpr Millis silence_max{5000};

// One socket to one server. It is useless after a failure. One thread at a time.
class Connection {
 public:
  // Connects, logs in and selects the database.
  static Result<std::unique_ptr<Connection>> open(const config::Redis& settings);

  Status send(std::span<const std::string_view> parts);
  Status send(const Command& command);
  // The next reply, which may be an error of the server's.
  Result<Reply> receive(Arena& arena);

  [[nodiscard]] int socket() const;
  // With no reply outstanding, this means that the server has hung up.
  [[nodiscard]] bool is_readable() const;

 private:
  struct Free {
    void operator()(redisContext* context) const;
  };

  Status greet(const config::Redis& settings);
  Status write(std::string_view bytes, bool more);
  Status fill();

  std::unique_ptr<redisContext, Free> context_;
};

}  // namespace ackbridge::redis
