// Requests and responses, for the server and the client.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ackbridge::http {

using Pairs = std::vector<std::pair<std::string, std::string>>;

struct Request {
  std::string method;             // A HEAD arrives as such; the body of its response is not sent.
  std::vector<std::string> path;  // Decoded segments: /a/b%2Fc is {"a", "b/c"}, and / is {}.
  Pairs query;                    // Decoded.
  Pairs headers;
  std::string body;
  std::string caller;  // The name that goes with its token, if any.
  // False once the client has hung up or the server is stopping. A handler that waits asks now and then.
  std::function<bool()> peer_is_waiting;

  [[nodiscard]] std::optional<std::string_view> parameter(std::string_view name) const;
  [[nodiscard]] std::optional<std::string_view> header(std::string_view name) const;
};

struct Response {
  int status = 200;
  std::string body;
  std::string content_type = "application/json";
  Pairs headers;
  // For a server: runs if this response could not be written.
  std::function<void()> on_undelivered;

  [[nodiscard]] std::optional<std::string_view> header(std::string_view name) const;
};

// A response with the body {"error": message}.
[[nodiscard]] Response error_response(int status, std::string_view message);

}  // namespace ackbridge::http
