// cpp-httplib reads and writes the messages. The connection stays ours, because the library's own loop
// wakes every idle connection 100 times a second, and cannot tell a handler that its response was lost.
#include "http/protocol.h"

#include <httplib.h>
#include <strings.h>

#include <charconv>

#include "core/log.h"
#include "http/url.h"

namespace ackbridge::http {
namespace {

constexpr size_t head_bytes_max = size_t{64} << 10;
// The bodies of all connections together hold no more memory than this many of the largest.
constexpr size_t bodies_max = 8;
constexpr std::chrono::minutes upload_time_max{10};

// NOLINTBEGIN(modernize-use-override): the pure virtual functions of every supported version.
class ConnectionStream : public httplib::Stream {
 public:
  explicit ConnectionStream(Connection& connection) : connection_(connection) {}

  ssize_t read(char* into, size_t size) { return connection_.read(into, size); }
  ssize_t write(const char* bytes, size_t size) {
    connection_.queue({bytes, size});
    return static_cast<ssize_t>(size);
  }
  bool is_readable() const { return true; }
  bool is_writable() const { return true; }
  bool wait_readable() const { return true; }
  bool wait_writable() const { return true; }
  void get_remote_ip_and_port(std::string&, int&) const {}
  void get_local_ip_and_port(std::string&, int&) const {}
  socket_t socket() const { return INVALID_SOCKET; }
  time_t duration() const { return 0; }

 private:
  Connection& connection_;
};
// NOLINTEND(modernize-use-override)

class Conversation : httplib::Server {
 public:
  Conversation(Connection& connection, const Service& service, const Screen& screen,
               std::atomic<size_t>& body_bytes)
      : connection_(connection), service_(service), screen_(screen), body_bytes_(body_bytes) {
    set_payload_max_length(SIZE_MAX);
    set_pre_routing_handler([](const httplib::Request& head, httplib::Response&) {
      return head.method == "POST" ? HandlerResponse::Unhandled : HandlerResponse::Handled;
    });
    Post("/:any", [this](const httplib::Request&, httplib::Response&, const httplib::ContentReader& reader) {
      read_body(reader);
    });
    set_post_routing_handler([this](const httplib::Request&, httplib::Response& head) { respond(head); });
  }

  ~Conversation() override { body_bytes_ -= turn_.request.body.size(); }

  // False if the connection is to end.
  bool exchange() {
    ConnectionStream stream(connection_);
    connection_.limit_reads(head_bytes_max, silence_max);
    const bool answered = process_request(stream, {}, 0, {}, 0, false, turn_.is_last,
                                          [this](httplib::Request& head) { take_head(head); });
    body_bytes_ -= turn_.request.body.size();
    std::string().swap(turn_.request.body);
    const Turn turn = std::exchange(turn_, {});
    if (!answered || !turn.response) return false;
    if (!connection_.flush(turn.request.method == "HEAD" ? std::string_view() : turn.response->body)) {
      if (turn.response->on_undelivered) turn.response->on_undelivered();
      return false;
    }
    if (!turn.is_read) connection_.discard_input();
    return !turn.is_last;
  }

 private:
  struct Turn {
    Request request;
    std::optional<Response> response;
    bool is_read = false;  // To its last byte, so that another request can follow.
    bool is_last = false;
  };

  // Takes everything out of `head`, and leaves the library a GET with no body or a POST with one. That
  // keeps its form parsing, ranges, compression and regular expressions out of the way.
  void take_head(httplib::Request& head) {
    Request& request = turn_.request;
    request.method = std::exchange(head.method, "GET");
    request.path = path_of(head.target);
    request.query = query_of(head.target);
    request.headers.reserve(head.headers.size());
    for (auto& [name, value] : head.headers) request.headers.emplace_back(name, std::move(value));
    request.peer_is_waiting = [this] { return connection_.peer_is_waiting(); };
    const bool is_framed_twice =
        head.headers.count("Content-Length") + head.headers.count("Transfer-Encoding") > 1;
    head.headers.clear();
    head.ranges.clear();
    head.path = "/any";

    const auto coding = request.header("Transfer-Encoding");
    const std::string_view length = request.header("Content-Length").value_or("0");
    size_t size = 0;
    const auto [end, error] = std::from_chars(length.begin(), length.end(), size);
    if (is_framed_twice || error != std::errc() || end != length.end() ||
        (coding && strcasecmp(std::string(*coding).c_str(), "chunked") != 0)) {
      turn_.response = error_response(400, "send one valid Content-Length, or Transfer-Encoding: chunked");
      return;
    }
    turn_.is_read = !coding && size == 0;
    turn_.response = screen_(request);
    if (turn_.response || turn_.is_read) return;
    if (size > service_.body_bytes_max) {
      turn_.response = too_large();
    } else if (request.header("Content-Encoding").value_or("identity") != "identity") {
      turn_.response = error_response(415, "send the body without a Content-Encoding");
    } else {
      head.method = "POST";
      head.headers.emplace(coding ? "Transfer-Encoding" : "Content-Length", coding ? "chunked" : length);
      if (const auto expect = request.header("Expect")) head.headers.emplace("Expect", *expect);
      request.body.reserve(size);
      // Chunks of one byte take six on the wire.
      connection_.limit_reads(6 * service_.body_bytes_max + head_bytes_max, upload_time_max);
    }
  }

  void read_body(const httplib::ContentReader& reader) {
    std::string& body = turn_.request.body;
    turn_.is_read = reader([&](const char* bytes, size_t size) {
      if (body.size() + size > service_.body_bytes_max) {
        turn_.response = too_large();
        return false;
      }
      body.append(bytes, size);
      if (body_bytes_.fetch_add(size) + size <= bodies_max * service_.body_bytes_max) return true;
      turn_.response =
          overloaded(fmt::format("{} bytes of request bodies", bodies_max * service_.body_bytes_max));
      return false;
    });
    // The library would wait for the rest of a refused body, and may count bytes that it has already read.
    if (!turn_.is_read) connection_.limit_reads(0, {});
  }

  [[nodiscard]] Response too_large() const {
    return error_response(413,
                          fmt::format("the body is over the limit of {} bytes", service_.body_bytes_max));
  }

  Response handle() {
    try {
      return service_.handle(turn_.request);
    } catch (const std::exception& error) {
      log::error("an HTTP request failed: {}", error.what());
      return error_response(500, "internal error; see the server's log");
    }
  }

  // The library writes the head; the body follows from our own buffer, uncopied.
  void respond(httplib::Response& head) {
    if (!turn_.response) {
      turn_.response = turn_.is_read ? handle()
                       : head.status == 414
                           ? error_response(414, "the URL is over the limit of 8192 bytes")
                           : error_response(400,
                                            "the request is not HTTP/1.1, is cut short, or has a header "
                                            "over the limit of 8192 bytes");
    }
    const Response& response = *turn_.response;
    turn_.is_last = turn_.is_last || !turn_.is_read || connection_.is_closing();
    head.status = response.status;
    head.body.clear();
    head.headers.clear();
    for (const auto& [name, value] : response.headers) head.set_header(name, value);
    // Node drops a connection whose 204 has a Content-Length.
    if (response.status != 204) {
      head.headers.emplace("Content-Type", response.content_type);
      head.headers.emplace("Content-Length", std::to_string(response.body.size()));
    }
    head.headers.emplace("Connection", turn_.is_last ? "close" : "keep-alive");
  }

  Connection& connection_;
  const Service& service_;
  const Screen& screen_;
  std::atomic<size_t>& body_bytes_;
  Turn turn_;
};

}  // namespace

Response overloaded(std::string_view limit) {
  Response response = error_response(503, fmt::format("the server is at its limit of {}", limit));
  response.headers.emplace_back("Retry-After", "1");
  return response;
}

void converse(Connection& connection, const Service& service, const Screen& screen,
              std::atomic<size_t>& body_bytes) {
  Conversation conversation(connection, service, screen, body_bytes);
  while (connection.await_request() && conversation.exchange()) {
  }
}

}  // namespace ackbridge::http
