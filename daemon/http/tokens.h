#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "config/listener.h"
#include "core/result.h"
#include "http/service.h"

struct evp_pkey_st;

namespace ackbridge::http {

// Whom a bearer token stands for.
struct Identity {
  std::string name;
  std::vector<config::Role> roles;
  double expires_at = 0;  // Seconds since 1970; 0 is never.

  [[nodiscard]] bool may(Access access) const;
  [[nodiscard]] bool has_expired() const;
};

// The tokens that a listener accepts: those in its config, and JSON Web Tokens signed with its key.
class Tokens {
 public:
  static Result<Tokens> load(const config::Listener& listener);

  // Fails as `rejected`, with a message for the client. Any thread.
  [[nodiscard]] Result<Identity> identify(std::string_view token) const;

 private:
  [[nodiscard]] Result<Identity> verify_jwt(std::string_view token) const;
  [[nodiscard]] std::string_view algorithm() const;
  [[nodiscard]] bool is_signed(std::string_view text, std::string_view signature) const;

  std::vector<config::Listener::Token> listed_;
  std::optional<config::Listener::Jwt> jwt_;
  std::shared_ptr<evp_pkey_st> public_key_;
};

[[nodiscard]] bool equal_in_constant_time(std::string_view left, std::string_view right);

}  // namespace ackbridge::http
