#pragma once

#include <memory>
#include <string>

#include "config/listener.h"
#include "core/result.h"

struct ssl_ctx_st;

namespace ackbridge::http {

// A listener's certificate and key. One thread at a time.
class Certificate {
 public:
  static Result<Certificate> load(const config::Listener::Tls& files);

  // For a new connection. Takes up renewed files, and keeps the old ones while the new do not load.
  [[nodiscard]] ssl_ctx_st* context();

 private:
  config::Listener::Tls files_;
  std::string version_;
  std::shared_ptr<ssl_ctx_st> context_;
};

}  // namespace ackbridge::http
