#include "http/guard.h"

#include <arpa/inet.h>

#include <algorithm>

#include "core/lower_case.h"

namespace ackbridge::http {
namespace {

std::string_view token_of(std::string_view authorization) {
  if (lower_case(authorization.substr(0, 7)) == "bearer ") authorization.remove_prefix(7);
  return authorization.substr(std::min(authorization.find_first_not_of(' '), authorization.size()));
}

// The host and port of an Origin or a Referer.
std::string authority_of(std::string_view url) {
  const size_t scheme_end = url.find("://");
  if (scheme_end == std::string_view::npos) return "(none)";
  url.remove_prefix(scheme_end + 3);
  return lower_case(url.substr(0, url.find('/')));
}

std::string without_port(const std::string& host) {
  return host.starts_with('[') ? host.substr(1, host.find(']') - 1) : host.substr(0, host.find(':'));
}

bool names_loopback(const std::string& name) {
  in_addr address{};
  return name == "localhost" || name.ends_with(".localhost") || name == "::1" ||
         (name.starts_with("127.") && inet_pton(AF_INET, name.c_str(), &address) == 1);
}

Response unauthorized(std::string_view message) {
  Response response = error_response(401, message);
  response.headers.emplace_back("WWW-Authenticate", "Bearer");
  return response;
}

}  // namespace

std::optional<Response> Guard::check(Request& request, Access access) {
  if (access == Access::open) return std::nullopt;
  // A browser never adds a bearer token by itself, so a token keeps web pages out as well.
  return listener_.needs_token() ? check_token(request, access) : check_browser(request);
}

std::optional<Response> Guard::check_token(Request& request, Access access) {
  const std::string_view token = token_of(request.header("Authorization").value_or(""));
  if (token.empty()) return unauthorized("Authentication required");
  if (!equal_in_constant_time(token, token_) || identity_.has_expired()) {
    auto identity = tokens_.identify(token);
    if (!identity) return unauthorized(identity.error().message);
    token_ = token;
    identity_ = std::move(*identity);
  }
  if (!identity_.may(access)) return error_response(403, "Insufficient permissions");
  request.caller = identity_.name;
  return std::nullopt;
}

std::optional<Response> Guard::check_browser(const Request& request) const {
  const std::string host = lower_case(request.header("Host").value_or("localhost"));
  // A page can point its own name at 127.0.0.1, and then counts as the same origin.
  if (const std::string name = without_port(host);
      is_loopback_ && !names_loopback(name) && name != lower_case(listener_.host)) {
    return error_response(403,
                          "this listener has no token, so it answers only to localhost; to reach it "
                          "under another Host, give it a `token`");
  }
  const auto is_foreign = [&](std::string_view header) {
    const auto url = request.header(header);
    return url && authority_of(*url) != host;
  };
  // An image or a link sends no Origin, yet a GET can lease messages. `none` is the address bar.
  const std::string_view site = request.header("Sec-Fetch-Site").value_or("none");
  if (is_foreign("Origin") || is_foreign("Referer") || (site != "none" && site != "same-origin") ||
      request.header("Sec-Purpose")) {
    return error_response(403,
                          "this listener has no token, so it refuses requests that a web page or a "
                          "browser's prefetch makes");
  }
  return std::nullopt;
}

}  // namespace ackbridge::http
