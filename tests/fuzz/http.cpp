// Requests to the queue's API, whose database is away. An input that starts with `/` is a target and the
// body of a POST to it; any other is the bytes of a connection.
#include <sys/socket.h>
#include <unistd.h>

#include "fuzz/fuzz.h"
#include "http/protocol.h"
#include "http/url.h"
#include "json/document.h"
#include "queue/api/routes.h"
#include "support/files.h"

namespace ackbridge::fuzz {
namespace {

http::Response answer(const http::Request& request) {
  static const test::TempFolder no_server;
  static queue::Store store("queue", {.url = "postgresql:///none?host=" + no_server.path()});
  static queue::api::Activity activity;
  store.end_long_polls();
  http::Response response = queue::api::dispatch(store, activity, request);
  if (response.content_type == "application/json" && response.status != 204)
    require(json::is_valid(response.body));
  return response;
}

void send_as_connection(std::string_view bytes) {
  std::array<int, 2> ends{};
  require(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0);
  std::ignore = send(ends[0], bytes.begin(), bytes.size(), MSG_DONTWAIT);
  shutdown(ends[0], SHUT_WR);
  const auto handle = [](const http::Request& request) noexcept { return answer(request); };
  http::Connection connection(ends[1], nullptr);
  std::atomic<size_t> body_bytes = 0;
  http::converse(
      connection, {.handle = handle, .body_bytes_max = 1024}, [](http::Request&) { return std::nullopt; },
      body_bytes);
  require(body_bytes == 0);
  close(ends[0]);
}

}  // namespace

void http_requests(std::string_view input) {
  if (!input.starts_with('/')) return send_as_connection(input);
  Pieces pieces(input);
  const std::string_view target = pieces.next();
  answer({.method = "POST",
          .path = http::path_of(target),
          .query = http::query_of(target),
          .body = std::string(pieces.next()),
          .peer_is_waiting = [] { return false; }});
}

}  // namespace ackbridge::fuzz
