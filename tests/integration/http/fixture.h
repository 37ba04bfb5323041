#pragma once

#include <doctest/doctest.h>

#include "http/client.h"
#include "http/server.h"
#include "support/raw_socket.h"
#include "support/wait.h"

namespace ackbridge::http {

// Answers with what it understood of the request. /open needs no token.
inline Service echo_service() {
  return {.handle =
              [](const Request& request) {
                std::string text = request.method;
                for (const std::string& segment : request.path) text += " /" + segment;
                for (const auto& [name, value] : request.query) text += fmt::format(" {}={}", name, value);
                return Response{.body = text + " " + request.body};
              },
          .access =
              [](const Request& request) {
                return request.path == std::vector<std::string>{"open"} ? Access::open : Access::write;
              },
          .body_bytes_max = 100'000};
}

struct Running {
  explicit Running(Service service = echo_service(), const config::Listener& listener = {.host = "127.0.0.1"})
      : server(Server::start(listener, std::move(service)).value()), port(server->port()) {}

  [[nodiscard]] std::string url() const { return fmt::format("http://127.0.0.1:{}", port); }
  [[nodiscard]] Response send(Call call) const {
    return Client({.url = url()}).send(std::move(call)).value();
  }
  // All that comes back before the server closes the connection.
  [[nodiscard]] std::string exchange(std::string_view bytes) const {
    test::RawSocket socket(port);
    socket.send(bytes);
    return socket.read_to_end();
  }

  std::unique_ptr<Server> server;
  uint16_t port;
};

}  // namespace ackbridge::http
