#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ackbridge::config {

enum class Role { write_only, read_only, read_write, admin };
inline constexpr std::array<std::string_view, 4> role_names{"write-only", "read-only", "read-write", "admin"};

struct Listener {
  struct Token {
    std::string name;
    std::string token;
    Role role = Role::read_only;
  };

  struct Jwt {
    std::string secret;           // For HS256,
    std::string public_key_file;  // or this for RS256 and EdDSA.
    std::string issuer;           // Empty: any.
    std::string audience;         // Empty: any.
  };

  struct Tls {
    std::string cert_file;
    std::string key_file;
  };

  std::string host;
  uint16_t port = 0;
  std::string token;  // Has the role `admin`. May be empty.
  std::vector<Token> tokens;
  std::optional<Jwt> jwt;
  std::optional<Tls> tls;

  // False only on loopback, or with `auth: none`.
  [[nodiscard]] bool needs_token() const { return !token.empty() || !tokens.empty() || jwt; }
};

}  // namespace ackbridge::config
