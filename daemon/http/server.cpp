#include "http/server.h"

#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <csignal>
#include <list>
#include <mutex>
#include <system_error>
#include <thread>

#include "core/log.h"
#include "http/bind.h"
#include "http/certificate.h"
#include "http/guard.h"
#include "http/process_limits.h"
#include "http/protocol.h"

namespace ackbridge::http {
namespace {

using namespace std::chrono_literals;

// Connections past the limit that are kept just long enough to be told so.
constexpr size_t refusals_max = 64;

struct Credentials {
  static Result<Credentials> load(const config::Listener& listener) {
    VALUE_OR_RETURN(accepted, Tokens::load(listener));
    if (!listener.tls) return Credentials{std::move(accepted)};
    VALUE_OR_RETURN(loaded, Certificate::load(*listener.tls));
    return Credentials{std::move(accepted), std::move(loaded)};
  }

  Tokens tokens;
  std::optional<Certificate> certificate;
};

class ThreadedServer final : public Server {
 public:
  ThreadedServer(config::Listener listener, Credentials credentials, Service service,
                 std::vector<Bound> bound)
      : listener_(std::move(listener)),
        credentials_(std::move(credentials)),
        service_(std::move(service)),
        bound_(std::move(bound)),
        connections_max_(connections_allowed(service_.connections_max)) {
    for (const Bound& each : bound_) acceptors_.emplace_back([this, &each] { accept_all(each.socket); });
  }

  ~ThreadedServer() override {
    stopping_ = true;
    for (const Bound& each : bound_) shutdown(each.socket, SHUT_RDWR);
    acceptors_.clear();
    for (const Bound& each : bound_) close(each.socket);

    std::unique_lock lock(mutex_);
    for (Peer& peer : peers_) peer.connection.stop_reading();
    if (!peer_left_.wait_for(lock, 3s, [&] { return peers_.empty(); })) {
      for (const Peer& peer : peers_) peer.connection.stop_writing();
      peer_left_.wait(lock, [&] { return peers_.empty(); });
    }
  }

  [[nodiscard]] uint16_t port() const override { return bound_.front().port; }
  [[nodiscard]] size_t connections_max() const override { return connections_max_; }

 private:
  struct Peer {
    Peer(int socket, ssl_ctx_st* tls) : connection(socket, tls) {}
    Connection connection;
    std::jthread thread;
    bool is_evicted = false;
  };
  using Peers = std::list<Peer>;

  void accept_all(int listening) {
    while (!stopping_) {
      const int socket = accept4(listening, nullptr, nullptr, SOCK_CLOEXEC);
      if (socket >= 0) {
        admit(socket);
      } else if (errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM) {
        std::this_thread::sleep_for(50ms);
      }
    }
  }

  void admit(int socket) {
    const std::lock_guard lock(mutex_);
    if (peers_.size() >= connections_max_ + refusals_max) {
      evict_idlest();
      close(socket);
      return;
    }
    const bool has_room = peers_.size() < connections_max_ || evict_idlest();
    auto& certificate = credentials_.certificate;
    const auto peer = peers_.emplace(peers_.end(), socket, certificate ? certificate->context() : nullptr);
    try {
      peer->thread = std::jthread([this, peer, has_room] { serve(peer, has_room); });
    } catch (const std::system_error& error) {
      log::warn("cannot start a thread for an HTTP connection: {}", error.what());
      peers_.erase(peer);
    }
  }

  // Idle keep-alive connections must not lock out clients that have something to ask.
  bool evict_idlest() {
    const auto idle_since = [](const Peer& peer) {
      return peer.is_evicted ? Clock::time_point::max() : peer.connection.idle_since();
    };
    const auto idlest = std::ranges::min_element(peers_, {}, idle_since);
    if (idlest == peers_.end() || idle_since(*idlest) > Clock::now() - 1s) return false;
    idlest->is_evicted = true;
    idlest->connection.stop_reading();
    return true;
  }

  void serve(Peers::iterator peer, bool has_room) {
    Guard guard(listener_, credentials_.tokens, std::ranges::all_of(bound_, &Bound::is_loopback));
    const Screen screen = [&](Request& request) -> std::optional<Response> {
      const Access access = service_.access(request);
      // Anyone may ask for these, and a body would take memory from those who have a token.
      if (access == Access::open &&
          (request.header("Content-Length").value_or("0") != "0" || request.header("Transfer-Encoding")))
        return error_response(400, "this path takes no body");
      if (has_room) return guard.check(request, access);
      // One answer, and a real one for a health check.
      peer->connection.close_after_response();
      if (access == Access::open) return std::nullopt;
      return overloaded(fmt::format("{} connections", connections_max_));
    };
    try {
      converse(peer->connection, service_, screen, body_bytes_);
    } catch (const std::exception& error) {
      log::error("an HTTP connection failed: {}", error.what());
    }
    // A thread cannot join itself, so each one that ends joins the one that ended before it.
    std::jthread previous;
    const std::lock_guard lock(mutex_);
    previous = std::exchange(last_ended_, std::move(peer->thread));
    peers_.erase(peer);
    peer_left_.notify_all();
  }

  const config::Listener listener_;
  Credentials credentials_;
  const Service service_;
  const std::vector<Bound> bound_;
  const size_t connections_max_;
  std::atomic<bool> stopping_ = false;
  std::atomic<size_t> body_bytes_ = 0;

  std::mutex mutex_;
  std::condition_variable peer_left_;
  Peers peers_;
  std::jthread last_ended_;
  std::vector<std::jthread> acceptors_;
};

}  // namespace

Result<std::unique_ptr<Server>> Server::start(const config::Listener& listener, Service service) {
  std::signal(SIGPIPE, SIG_IGN);  // OpenSSL writes without MSG_NOSIGNAL.
  make_room_for_sleepers();
  VALUE_OR_RETURN(credentials, Credentials::load(listener));
  VALUE_OR_RETURN(bound, bind_listener(listener));
  return std::make_unique<ThreadedServer>(listener, std::move(credentials), std::move(service),
                                          std::move(bound));
}

Status Server::check(const config::Listener& listener) {
  RETURN_IF_FAILED(Credentials::load(listener));
  VALUE_OR_RETURN(bound, bind_listener({.host = listener.host}));
  for (const Bound& each : bound) close(each.socket);
  return {};
}

}  // namespace ackbridge::http
