#pragma once

#include <optional>
#include <string>

#include "http/tokens.h"

namespace ackbridge::http {

// Decides who may make the requests of one connection.
class Guard {
 public:
  // Both must outlive it.
  Guard(const config::Listener& listener, const Tokens& tokens, bool is_loopback)
      : listener_(listener), tokens_(tokens), is_loopback_(is_loopback) {}

  // The refusal, if there is one. Sets the request's `caller`.
  [[nodiscard]] std::optional<Response> check(Request& request, Access access);

 private:
  [[nodiscard]] std::optional<Response> check_token(Request& request, Access access);
  [[nodiscard]] std::optional<Response> check_browser(const Request& request) const;

  const config::Listener& listener_;
  const Tokens& tokens_;
  bool is_loopback_;
  // The last good token, since checking a signature costs more than the rest of a request.
  std::string token_;
  Identity identity_;
};

}  // namespace ackbridge::http
