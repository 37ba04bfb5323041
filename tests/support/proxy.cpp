#include "support/proxy.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <deque>
#include <list>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "support/ports.h"

namespace ackbridge::test {
namespace {

using Clock = std::chrono::steady_clock;
using Kind = Trap::Kind;

// The proxy knows no protocol: a trapped request is whole when its client has been silent this long.
constexpr Millis end_of_request = 150ms;

// One direction of a connection.
struct Flow {
  struct Chunk {
    Clock::time_point due;
    std::string bytes;
  };

  std::string receive(int from) {
    std::array<char, 1 << 16> buffer;
    const ssize_t size = ended ? 0 : recv(from, buffer.data(), buffer.size(), MSG_DONTWAIT);
    if (size > 0) return {buffer.data(), static_cast<size_t>(size)};
    ended = size == 0 || errno != EAGAIN;
    return {};
  }

  void deliver(int to) {
    while (!chunks.empty() && chunks.front().due <= Clock::now()) {
      auto& bytes = chunks.front().bytes;
      const ssize_t sent = send(to, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
      if (sent < 0 && errno == EAGAIN) return;
      bytes.erase(0, sent < 0 ? bytes.size() : sent);
      if (bytes.empty()) chunks.pop_front();
    }
  }

  [[nodiscard]] bool done() const { return ended && chunks.empty(); }

  std::deque<Chunk> chunks;
  bool ended = false;
};

struct Link {
  Link(int client_socket, int server_socket) : client(client_socket), server(server_socket) {}
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link() {
    close(client);
    close(server);
  }

  [[nodiscard]] bool caught(Kind kind) const { return trap && trap->kind == kind; }

  int client;
  int server;
  Flow requests;
  Flow replies;
  std::string recent;  // A marker may straddle two reads.
  Clock::time_point last_request;
  std::optional<Trap> trap;
  bool held = false;
};

}  // namespace

class Proxy::Loop {
 public:
  explicit Loop(uint16_t server_port) : server_port_(server_port) {}
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;

  ~Loop() {
    thread_.request_stop();
    eventfd_write(wake_, 1);
    thread_.join();
    close(listener);
    close(wake_);
  }

  // Takes the members below from the thread, which looks at them again afterwards.
  std::unique_lock<std::mutex> interrupt() {
    const std::scoped_lock first_in_line(turnstile_);
    eventfd_write(wake_, 1);
    return std::unique_lock(mutex_);
  }

  const uint16_t port = free_port();
  int listener = -1;
  std::list<Link> links;
  bool stalled = false;
  Millis delay{};
  std::optional<Trap> armed;
  bool sprung = false;

 private:
  void run(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      std::unique_lock turn(turnstile_);
      const std::scoped_lock lock(mutex_);
      turn.unlock();
      if (wait_for_work()) links.emplace_back(accept_from(listener), connect_to(server_port_));
      if (!stalled) links.remove_if([&](Link& link) { return !advance(link); });
    }
  }

  // Says whether a client waits to be accepted.
  bool wait_for_work() {
    std::vector<pollfd> sockets{{.fd = listener, .events = POLLIN}, {.fd = wake_, .events = POLLIN}};
    bool on_timer = false;
    for (const auto& link : links) {
      if (stalled) break;
      if (!link.requests.ended) sockets.push_back({.fd = link.client, .events = POLLIN});
      if (!link.replies.ended) sockets.push_back({.fd = link.server, .events = POLLIN});
      on_timer |=
          link.server < 0 || link.trap || !link.requests.chunks.empty() || !link.replies.chunks.empty();
    }
    poll(sockets.data(), sockets.size(), on_timer ? 1 : -1);
    eventfd_t ignored = 0;
    if (sockets[1].revents != 0) eventfd_read(wake_, &ignored);
    return sockets[0].revents != 0;
  }

  // False when the link is finished.
  bool advance(Link& link) {
    const auto now = Clock::now();
    if (auto bytes = link.requests.receive(link.client); !bytes.empty()) {
      link.last_request = now;
      if (armed && !link.trap) try_to_catch(link, bytes);
      link.requests.chunks.emplace_back(now + delay, std::move(bytes));
    }
    if (link.trap && now - link.last_request > end_of_request) link.requests.ended = true;
    if (link.caught(Kind::late_request) && link.requests.ended && link.client >= 0) {
      spring(*link.trap);
      close(std::exchange(link.client, -1));
    }
    if (!link.held) link.requests.deliver(link.server);
    // The server closes in turn, once it has carried out all that it got.
    if (link.requests.done()) shutdown(link.server, SHUT_WR);

    if (auto bytes = link.replies.receive(link.server); !bytes.empty() && !link.trap) {
      link.replies.chunks.emplace_back(now + delay, std::move(bytes));
    }
    link.replies.deliver(link.client);
    if (link.replies.done() && link.trap && link.client >= 0) spring(*link.trap);
    return !link.replies.done();
  }

  void try_to_catch(Link& link, std::string& bytes) {
    const auto seen = link.recent + bytes;
    const size_t at = seen.find(armed->marker);
    const size_t before = link.recent.size();
    const size_t overlap = armed->marker.empty() ? 0 : std::min(seen.size(), armed->marker.size() - 1);
    link.recent = seen.substr(seen.size() - overlap);
    if (at == std::string::npos || armed->skip-- > 0) return;

    auto trap = *std::exchange(armed, std::nullopt);
    link.held = trap.kind == Kind::stall_request || trap.kind == Kind::late_request;
    if (trap.kind == Kind::cut_request) {
      bytes.resize(std::max(at, before) - before);
      link.requests.ended = true;
    }
    if (trap.kind == Kind::stall_request) {
      spring(trap);
    } else {
      link.trap = std::move(trap);
    }
  }

  void spring(const Trap& trap) {
    if (trap.when_sprung) trap.when_sprung();
    sprung = true;
  }

  uint16_t server_port_;
  int wake_ = eventfd(0, EFD_CLOEXEC);
  std::mutex turnstile_;
  std::mutex mutex_;
  std::jthread thread_{[this](const std::stop_token& stop) { run(stop); }};
};

Proxy::Proxy(uint16_t server_port) : loop_(std::make_unique<Loop>(server_port)) { start(); }
Proxy::~Proxy() = default;

uint16_t Proxy::port() const { return loop_->port; }

void Proxy::cut() {
  const auto lock = loop_->interrupt();
  loop_->links.clear();
}

void Proxy::stop() {
  const auto lock = loop_->interrupt();
  // A child that is being forked may hold a copy of the socket, which close() alone would leave listening.
  shutdown(loop_->listener, SHUT_RDWR);
  close(std::exchange(loop_->listener, -1));
  loop_->links.clear();
}

void Proxy::start() {
  const auto lock = loop_->interrupt();
  if (loop_->listener < 0) loop_->listener = listen_on(loop_->port);
  if (loop_->listener < 0) throw std::runtime_error("the proxy cannot listen");
}

void Proxy::stall(bool on) {
  const auto lock = loop_->interrupt();
  loop_->stalled = on;
}

void Proxy::delay(Millis one_way) {
  const auto lock = loop_->interrupt();
  loop_->delay = one_way;
}

void Proxy::arm(Trap trap) {
  const auto lock = loop_->interrupt();
  loop_->armed = std::move(trap);
  loop_->sprung = false;
  for (auto& link : loop_->links) link.recent.clear();
}

bool Proxy::sprung() const {
  const auto lock = loop_->interrupt();
  return loop_->sprung;
}

void Proxy::release() {
  const auto lock = loop_->interrupt();
  loop_->armed.reset();
  for (auto& link : loop_->links) link.held = false;
}

bool Proxy::has_late_request() const {
  const auto lock = loop_->interrupt();
  return std::ranges::any_of(loop_->links, [](const Link& link) { return link.caught(Kind::late_request); });
}

}  // namespace ackbridge::test
