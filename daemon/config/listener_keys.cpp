#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>

#include "config/files.h"
#include "config/scalars.h"
#include "config/sections.h"
#include "config/spelling.h"

namespace ackbridge::config {
namespace {

constexpr size_t pem_bytes_max = size_t{1} << 20;

bool is_loopback(const std::string& host) {
  in_addr v4{};
  in6_addr v6{};
  if (inet_pton(AF_INET, host.c_str(), &v4) == 1) return ntohl(v4.s_addr) >> 24 == IN_LOOPBACKNET;
  if (inet_pton(AF_INET6, host.c_str(), &v6) == 1) return IN6_IS_ADDR_LOOPBACK(&v6);
  return lower_case(host) == "localhost";
}

void read_tokens(const Value& tokens, Listener& listener, Diagnostics& diagnostics) {
  for (const Value& entry : tokens.children) {
    if (!entry.usable() || !entry["token"].usable()) continue;
    const std::string token = read_token(entry["token"], diagnostics);
    if (token == listener.token ||
        std::ranges::find(listener.tokens, token, &Listener::Token::token) != listener.tokens.end()) {
      diagnostics.push_back({entry.key_place, fmt::format("{} has the same token as another", entry.label),
                             "give each one a token of its own"});
    }
    listener.tokens.push_back({entry.name, token, static_cast<Role>(entry["role"].number)});
  }
}

Listener::Jwt read_jwt(const Value& jwt, Diagnostics& diagnostics) {
  const Value& secret = jwt["secret"];
  if (secret.written() == jwt["public_key_file"].written()) {
    diagnostics.push_back({jwt.key_place,
                           fmt::format("{} needs either `secret` or `public_key_file`", jwt.label),
                           "`secret` is for HS256, and `public_key_file` for RS256 and EdDSA"});
  }
  return {secret.text, read_pem_path(jwt["public_key_file"], diagnostics), jwt["issuer"].text,
          jwt["audience"].text};
}

}  // namespace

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

// A header's value loses the blanks around it, and cannot hold a line break.
std::string read_token(const Value& token, Diagnostics& diagnostics) {
  const std::string& text = token.text;
  if (token.usable() && std::ranges::any_of(text, [](unsigned char byte) { return byte < ' '; })) {
    diagnostics.push_back({token.place,
                           fmt::format("{} holds a line break or a control character", token.label),
                           "use a token that fits in an HTTP header"});
  } else if (token.usable() && (text.starts_with(' ') || text.ends_with(' '))) {
    diagnostics.push_back({token.place, fmt::format("{} begins or ends with a space", token.label),
                           "remove the space; an HTTP header cannot carry it"});
  }
  return text;
}

std::string read_pem_path(const Value& file, Diagnostics& diagnostics) {
  if (!file.usable()) return {};
  std::string path = beside(file.place.file, file.text);
  if (const auto text = read_file(path, pem_bytes_max); !text) {
    diagnostics.push_back({file.place, fmt::format("cannot read {}: {}", file.label, text.error().message),
                           "name a PEM file; a relative path starts at this file's folder"});
  }
  return path;
}

std::string watch_public_key(const std::optional<Listener>& listener, std::vector<std::string>& files) {
  if (!listener || !listener->jwt || listener->jwt->public_key_file.empty()) return {};
  return read_file(files.emplace_back(listener->jwt->public_key_file), pem_bytes_max).value_or("");
}

Keys listener_keys() {
  return {
      {.name = "listen", .meaning = "The address to listen on, as `HOST:PORT`.", .required = true},
      {.name = "token", .type = Type::secret, .meaning = "A bearer token that may do everything."},
      {.name = "tokens",
       .type = Type::named,
       .meaning = "Bearer tokens with roles. On a queue, a token's name is the `producerSub` of its pushes.",
       .noun = "token",
       .keys = {{.name = "token", .type = Type::secret, .meaning = "The bearer token.", .required = true},
                {.name = "role",
                 .type = Type::choice,
                 .meaning = "What it may do.",
                 .required = true,
                 .choices = {role_names.begin(), role_names.end()}}}},
      {.name = "jwt",
       .type = Type::section,
       .meaning = "Accepts JSON Web Tokens, with roles in their claim `role` or `roles`.",
       .keys = {{.name = "secret", .type = Type::secret, .meaning = "The key of HS256 tokens."},
                {.name = "public_key_file", .meaning = "The PEM public key of RS256 or EdDSA tokens."},
                {.name = "issuer", .meaning = "What their `iss` must be."},
                {.name = "audience", .meaning = "What their `aud` must be or hold."}}},
      {.name = "auth",
       .type = Type::choice,
       .meaning = "`none` serves beyond loopback without a token.",
       .choices = {"none"}},
      {.name = "tls",
       .type = Type::section,
       .meaning = "Serves HTTPS. Renewed files take effect by themselves.",
       .keys =
           {{.name = "cert_file", .meaning = "The PEM certificate, followed by its chain.", .required = true},
            {.name = "key_file", .meaning = "Its PEM private key, without a passphrase.", .required = true}}},
  };
}

std::optional<Listener> read_listener(const Value& section, Diagnostics& diagnostics) {
  const Value& listen = section["listen"];
  const Value& auth = section["auth"];
  if (!listen.usable()) return {};
  auto listener = parse_address(listen.text);
  if (!listener) {
    diagnostics.push_back(
        {listen.place, fmt::format("{} must be `HOST:PORT`, not {}", listen.label, listen.quoted()),
         "write `127.0.0.1:9464` or `\"[::1]:9464\"`, or `0.0.0.0:9464` for every interface"});
    return {};
  }
  listener->token = read_token(section["token"], diagnostics);
  read_tokens(section["tokens"], *listener, diagnostics);
  if (section["jwt"].usable()) listener->jwt = read_jwt(section["jwt"], diagnostics);
  if (const Value& tls = section["tls"]; tls.usable()) {
    listener->tls = {read_pem_path(tls["cert_file"], diagnostics),
                     read_pem_path(tls["key_file"], diagnostics)};
  }

  // Whoever empties the list has withdrawn every token, and does not expect that to let everyone in.
  if (const Value& tokens = section["tokens"]; tokens.usable() && tokens.children.empty() &&
                                               !section["token"].written() && !section["jwt"].written()) {
    diagnostics.push_back(
        {tokens.key_place, fmt::format("{} is empty", tokens.label), "add a token, or remove the key"});
  }
  const bool has_tokens =
      section["token"].written() || section["tokens"].written() || section["jwt"].written();
  if (has_tokens && auth.usable()) {
    diagnostics.push_back({auth.key_place, fmt::format("{} has both tokens and `auth: none`", section.label),
                           "remove one of them"});
  }
  if (!has_tokens && !auth.written() && !is_loopback(listener->host)) {
    diagnostics.push_back({listen.place,
                           fmt::format("{} listens beyond loopback without a token", section.label),
                           "add `token: ${TOKEN}`, or `auth: none` to let in whoever can reach it"});
  }
  return listener;
}

}  // namespace ackbridge::config
