#pragma once

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <stdexcept>
#include <string>
#include <string_view>

#include "support/ports.h"
#include "support/wait.h"

namespace ackbridge::test {

// A loopback connection, for what a proper client would not send or do.
class RawSocket {
 public:
  explicit RawSocket(uint16_t port) : socket_(connect_to(port)) {
    if (socket_ < 0) throw std::runtime_error("cannot connect");
    const timeval timeout{.tv_sec = patience.count() / 1000};
    setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
  }
  RawSocket(const RawSocket&) = delete;
  RawSocket& operator=(const RawSocket&) = delete;
  ~RawSocket() { close(socket_); }

  void send(std::string_view bytes) const {
    if (::send(socket_, bytes.begin(), bytes.size(), MSG_NOSIGNAL) < 0)
      throw std::runtime_error("cannot send");
  }

  // What one read gives. Empty once the other side has closed.
  [[nodiscard]] std::string read() const {
    std::array<char, 16384> buffer;
    const ssize_t count = recv(socket_, buffer.data(), buffer.size(), 0);
    if (count < 0) throw std::runtime_error("the connection was reset, or stayed silent");
    return {buffer.data(), static_cast<size_t>(count)};
  }

  [[nodiscard]] std::string read_to_end() const {
    std::string bytes;
    for (std::string more = read(); !more.empty(); more = read()) bytes += more;
    return bytes;
  }

 private:
  int socket_;
};

}  // namespace ackbridge::test
