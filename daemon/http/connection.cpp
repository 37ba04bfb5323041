#include "http/connection.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <new>
#include <utility>

namespace ackbridge::http {

Connection::Connection(int socket, ssl_ctx_st* tls) : socket_(socket) {
  const int on = 1;
  setsockopt(socket_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  const timeval timeout{.tv_sec = silence_max.count()};
  setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
  setsockopt(socket_, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
  if (tls == nullptr) return;
  tls_ = SSL_new(tls);
  if (tls_ == nullptr) throw std::bad_alloc();
  SSL_set_fd(tls_, socket_);
  SSL_set_accept_state(tls_);  // The first read shakes hands.
}

Connection::~Connection() {
  SSL_free(tls_);
  close(socket_);
}

// On failure, errno is EAGAIN only if the time ran out.
bool Connection::fill() {
  ssize_t count = 0;
  do {
    errno = 0;
    if (tls_ != nullptr) ERR_clear_error();
    count = tls_ != nullptr ? SSL_read(tls_, buffer_.get(), buffer_size)
                            : recv(socket_, buffer_.get(), buffer_size, 0);
  } while (count <= 0 && errno == EINTR);
  if (count > 0) unread_ = {buffer_.get(), static_cast<size_t>(count)};
  return count > 0;
}

bool Connection::await_request() {
  const Clock::time_point since = Clock::now();
  idle_since_ = since;
  while (unread_.empty() && !fill()) {
    if (errno == EAGAIN && Clock::now() - since < idle_max) continue;
    if (tls_ != nullptr && ERR_GET_REASON(ERR_peek_error()) == SSL_R_HTTP_REQUEST &&
        send_plain("HTTP/1.1 400 Bad Request\r\nConnection: close\r\n\r\n",
                   R"({"error":"this listener speaks TLS; use https://"})")) {
      discard_input();
    }
    return false;
  }
  idle_since_ = Clock::time_point::max();
  return !stopped_;
}

void Connection::limit_reads(size_t bytes, Millis time) {
  read_budget_ = bytes;
  read_deadline_ = Clock::now() + time;
}

ssize_t Connection::read(char* into, size_t size) {
  if (read_budget_ == 0) return -1;
  if (unread_.empty() && (!flush() || Clock::now() > read_deadline_ || !fill())) return -1;
  size = std::min({size, unread_.size(), read_budget_});
  // cpp-httplib reads the head byte by byte.
  if (size == 1) {
    *into = unread_.front();
  } else {
    std::memcpy(into, unread_.begin(), size);
  }
  unread_.remove_prefix(size);
  read_budget_ -= size;
  return static_cast<ssize_t>(size);
}

bool Connection::flush(std::string_view tail) {
  if (tls_ != nullptr && tail.size() <= SSL3_RT_MAX_PLAIN_LENGTH) queued_ += std::exchange(tail, {});
  const bool sent =
      tls_ != nullptr ? send_encrypted(queued_) && send_encrypted(tail) : send_plain(queued_, tail);
  queued_.clear();
  return sent;
}

bool Connection::send_plain(std::string_view head, std::string_view tail) const {
  while (!head.empty() || !tail.empty()) {
    std::array parts{iovec{const_cast<char*>(head.begin()), head.size()},
                     iovec{const_cast<char*>(tail.begin()), tail.size()}};
    const msghdr message{.msg_iov = parts.data(), .msg_iovlen = parts.size()};
    const ssize_t count = sendmsg(socket_, &message, MSG_NOSIGNAL);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return false;
    const size_t of_head = std::min(static_cast<size_t>(count), head.size());
    head.remove_prefix(of_head);
    tail.remove_prefix(static_cast<size_t>(count) - of_head);
  }
  return true;
}

bool Connection::send_encrypted(std::string_view bytes) {
  size_t count = 0;
  while (!bytes.empty()) {
    errno = 0;
    if (SSL_write_ex(tls_, bytes.begin(), bytes.size(), &count) == 1) break;
    if (errno != EINTR) return false;
  }
  return true;
}

void Connection::discard_input() {
  shutdown(socket_, SHUT_WR);
  const Clock::time_point deadline = Clock::now() + std::chrono::seconds(10);
  pollfd input{.fd = socket_, .events = POLLIN};
  while (Clock::now() < deadline && poll(&input, 1, 2000) > 0 &&
         recv(socket_, buffer_.get(), buffer_size, 0) > 0) {
  }
}

bool Connection::peer_is_waiting() const {
  pollfd hang_up{.fd = socket_, .events = POLLRDHUP};
  return !stopped_ && poll(&hang_up, 1, 0) <= 0;
}

void Connection::stop_reading() {
  stopped_ = true;
  shutdown(socket_, SHUT_RD);
}

void Connection::stop_writing() const { shutdown(socket_, SHUT_RDWR); }

}  // namespace ackbridge::http
