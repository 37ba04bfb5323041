#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "config/redis.h"
#include "core/result.h"

struct ssl_ctx_st;
struct ssl_st;

namespace ackbridge::redis {

// The client's side of TLS. hiredis has one too, but not every distribution builds it. Any thread.
class Tls {
 public:
  using Channel = std::unique_ptr<ssl_st, void (*)(ssl_st*)>;

  explicit Tls(config::Redis::Tls settings) : settings_(std::move(settings)) {}

  // Shakes hands on a blocking socket.
  Result<Channel> secure(int socket, const std::string& host);
  // Has the files read again, so that a renewed certificate needs no restart.
  void forget_files();

 private:
  Result<std::shared_ptr<ssl_ctx_st>> context();

  config::Redis::Tls settings_;
  std::mutex mutex_;
  std::shared_ptr<ssl_ctx_st> context_;
};

// Why this thread's last call of OpenSSL failed. Empty if the socket did.
std::string tls_failure();

}  // namespace ackbridge::redis
