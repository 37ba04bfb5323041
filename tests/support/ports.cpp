#include "support/ports.h"

#include <fmt/format.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <random>
#include <stdexcept>

namespace ackbridge::test {
namespace {

sockaddr_in loopback(uint16_t port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

int tcp_socket() {
  const int socket = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const int on = 1;
  setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  return socket;
}

// An abstract socket is a machine-wide lock that ends with this program.
bool reserve(uint16_t port) {
  sockaddr_un name{.sun_family = AF_UNIX};
  fmt::format_to(name.sun_path + 1, "ackbridge-test-port-{}", port);
  const int lock = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  if (bind(lock, reinterpret_cast<const sockaddr*>(&name), sizeof name) == 0) return true;
  close(lock);
  return false;
}

}  // namespace

uint16_t free_port() {
  std::random_device random;
  for (int attempt = 0; attempt < 1000; ++attempt) {
    const auto port = std::uniform_int_distribution<uint16_t>(12'000, 32'000)(random);
    if (reserve(port) && close(listen_on(port)) == 0) return port;
  }
  throw std::runtime_error("no free port");
}

int listen_on(uint16_t port) {
  const auto address = loopback(port);
  const int socket = tcp_socket();
  if (bind(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 &&
      listen(socket, SOMAXCONN) == 0) {
    return socket;
  }
  close(socket);
  return -1;
}

int connect_to(uint16_t port) {
  const auto address = loopback(port);
  const int socket = tcp_socket();
  if (connect(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0) return socket;
  close(socket);
  return -1;
}

int accept_from(int listener) { return accept4(listener, nullptr, nullptr, SOCK_CLOEXEC); }

bool is_listening(uint16_t port) { return close(connect_to(port)) == 0; }

}  // namespace ackbridge::test
