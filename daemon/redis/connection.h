#pragma once

#include <memory>
#include <span>
#include <string>

#include "config/redis.h"
#include "core/arena.h"
#include "core/clock.h"
#include "core/result.h"
#include "redis/resp.h"
#include "redis/tls.h"

struct redisContext;

namespace ackbridge::redis {

// A server that neither sends nor takes a byte for this long is away.
inline constexpr Millis silence_max{5000};

using Address = config::Redis::Address;

std::string to_text(const Address& address);

struct Login {
  std::string_view user;
  std::string_view password;
  int database = 0;
};

// One socket to one server. It is useless after a failure. One thread at a time.
class Connection {
 public:
  // Connects, logs in and selects the database. `tls` may be null.
  static Result<std::unique_ptr<Connection>> open(const Address& address, const Login& login, Tls* tls);

  Status send(std::span<const std::string_view> parts);
  Status send(const Command& command);
  // The next reply, which may be an error of the server's.
  Result<Reply> receive(Arena& arena);
  // Fails if the reply is an error.
  Result<Reply> call(const Command& command, Arena& arena);

  [[nodiscard]] const Address& address() const { return address_; }
  [[nodiscard]] int socket() const;
  // With no reply outstanding, this means that the server has hung up.
  [[nodiscard]] bool is_readable() const;

  // What its user has learnt of the server.
  std::string incarnation;
  int replicas_required = 0;
  Clock::time_point replicas_checked = Clock::time_point::min();

 private:
  struct Free {
    void operator()(redisContext* context) const;
  };

  Status greet(const Login& login);
  Status write(std::string_view bytes, bool more);
  Status fill();

  std::unique_ptr<redisContext, Free> context_;
  Tls::Channel channel_{nullptr, nullptr};
  Address address_;
};

}  // namespace ackbridge::redis
