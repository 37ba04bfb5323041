#include "http/bind.h"

#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <system_error>

namespace ackbridge::http {
namespace {

Bound describe(int socket) {
  union {
    sockaddr any;
    sockaddr_in v4;
    sockaddr_in6 v6;
  } address{};
  socklen_t size = sizeof address;
  getsockname(socket, &address.any, &size);
  if (address.any.sa_family == AF_INET) {
    return {socket, ntohs(address.v4.sin_port), ntohl(address.v4.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET};
  }
  return {socket, ntohs(address.v6.sin6_port), IN6_IS_ADDR_LOOPBACK(&address.v6.sin6_addr) != 0};
}

}  // namespace

Result<std::vector<Bound>> bind_listener(const config::Listener& listener) {
  const auto failure = [&](std::string_view cause) {
    const std::string host = listener.host.contains(':') ? "[" + listener.host + "]" : listener.host;
    return fail(Fault::config, "cannot listen on {}:{}: {}", host, listener.port, cause);
  };
  const addrinfo hints{.ai_flags = AI_PASSIVE | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  const int code = getaddrinfo(listener.host.c_str(), std::to_string(listener.port).c_str(), &hints, &found);
  if (code != 0) return failure(gai_strerror(code));
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> addresses(found, freeaddrinfo);

  std::vector<Bound> bound;
  std::vector<std::string_view> tried;  // A hosts file may list an address twice.
  int error = 0;
  for (const addrinfo* address = found; address != nullptr && error != EADDRINUSE;
       address = address->ai_next) {
    const std::string_view bytes(reinterpret_cast<const char*>(address->ai_addr), address->ai_addrlen);
    if (std::ranges::find(tried, bytes) != tried.end()) continue;
    tried.push_back(bytes);
    const int socket = ::socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const int on = 1;
    // SO_REUSEADDR lets a restart bind at once. SO_REUSEPORT would let two daemons share the port.
    if (socket >= 0 && setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
        bind(socket, address->ai_addr, address->ai_addrlen) == 0 && listen(socket, SOMAXCONN) == 0) {
      bound.push_back(describe(socket));
    } else {
      error = errno;
      if (socket >= 0) close(socket);
    }
  }
  if (error != EADDRINUSE && !bound.empty()) return bound;
  for (const Bound& each : bound) close(each.socket);
  return failure(std::system_category().message(error));
}

}  // namespace ackbridge::http
