#pragma once

#include <optional>

#include "config/listener.h"
#include "http/service.h"

namespace ackbridge::http {

// Decides who may make a request. Any thread.
class Guard {
 public:
  Guard(config::Listener listener, bool is_loopback)
      : listener_(std::move(listener)), is_loopback_(is_loopback) {}

  // The refusal, if there is one.
  [[nodiscard]] std::optional<Response> check(Request& request, Access access) const;

 private:
  [[nodiscard]] std::optional<Response> check_token(Request& request) const;
  [[nodiscard]] std::optional<Response> check_browser(const Request& request) const;

  config::Listener listener_;
  bool is_loopback_;
};

}  // namespace ackbridge::http
