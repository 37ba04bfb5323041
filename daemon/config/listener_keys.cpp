#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>

#include "config/scalars.h"
#include "config/sections.h"
#include "config/spelling.h"

namespace ackbridge::config {
namespace {

bool is_loopback(const std::string& host) {
  in_addr v4{};
  in6_addr v6{};
  if (inet_pton(AF_INET, host.c_str(), &v4) == 1) return ntohl(v4.s_addr) >> 24 == IN_LOOPBACKNET;
  if (inet_pton(AF_INET6, host.c_str(), &v6) == 1) return IN6_IS_ADDR_LOOPBACK(&v6);
  return lower_case(host) == "localhost";
}

std::optional<Listener> parse_address(std::string_view address) {
  const size_t colon = address.rfind(':');
  if (colon == std::string_view::npos) return {};
  std::string_view host = address.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  const int64_t port = parse_integer(address.substr(colon + 1)).value_or(0);
  if (host.empty() || host.find_first_of(bracketed ? "/ @" : "/ @:") != std::string_view::npos) return {};
  if (port < 1 || port > UINT16_MAX) return {};
  return Listener{std::string(host), static_cast<uint16_t>(port)};
}

}  // namespace

Keys listener_keys() {
  return {
      {.name = "listen", .meaning = "The address to listen on, as `HOST:PORT`.", .required = true},
      {.name = "token", .type = Type::secret, .meaning = "The bearer token that requests must carry."},
      {.name = "auth",
       .type = Type::choice,
       .meaning = "`none` serves beyond loopback without a token.",
       .choices = {"none"}},
  };
}

std::optional<Listener> read_listener(const Value& section, Diagnostics& diagnostics) {
  const Value& listen = section["listen"];
  const Value& token = section["token"];
  const Value& auth = section["auth"];
  if (!listen.usable()) return {};
  auto listener = parse_address(listen.text);
  if (!listener) {
    diagnostics.push_back(
        {listen.place, fmt::format("{} must be `HOST:PORT`, not {}", listen.label, listen.quoted()),
         "write `127.0.0.1:9464` or `\"[::1]:9464\"`, or `0.0.0.0:9464` for every interface"});
    return {};
  }
  listener->token = token.text;

  if (token.usable() && std::ranges::any_of(token.text, [](unsigned char byte) { return byte < ' '; })) {
    diagnostics.push_back({token.place,
                           fmt::format("{} holds a line break or a control character", token.label),
                           "use a token that fits in an HTTP header"});
  }
  if (token.given && auth.usable()) {
    diagnostics.push_back({auth.key_place, fmt::format("{} has both `token` and `auth: none`", section.label),
                           "remove one of them"});
  }
  if (!token.given && !token.faulty && !auth.given && !auth.faulty && !is_loopback(listener->host)) {
    diagnostics.push_back({listen.place,
                           fmt::format("{} listens beyond loopback without a token", section.label),
                           "add `token: ${TOKEN}`, or `auth: none` to let in whoever can reach it"});
  }
  return listener;
}

}  // namespace ackbridge::config
