#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "support/wait.h"

namespace ackbridge::test {

// What happens, once, to the next request that holds `marker`.
struct Trap {
  enum class Kind {
    drop_reply,     // The server carries it out; the client gets no reply and is cut off.
    cut_request,    // The server gets only what comes before the marker; both are cut off.
    stall_request,  // It waits, with its connection open, until release().
    late_request,   // The client is cut off, and the server gets it on release().
  };

  Kind kind = Kind::drop_reply;
  std::string marker;  // Empty: any request.
  int skip = 0;        // Matches to let pass first.
  // Runs on the proxy's thread before the client can notice anything. It must not call the proxy.
  std::function<void()> when_sprung;
};

// A TCP proxy on loopback that misbehaves on demand. Any thread.
class Proxy {
 public:
  explicit Proxy(uint16_t server_port);
  Proxy(const Proxy&) = delete;
  Proxy& operator=(const Proxy&) = delete;
  ~Proxy();

  [[nodiscard]] uint16_t port() const;

  // Closes every connection.
  void cut();
  // Cuts, and refuses connections until start(): to a client, the server is down.
  void stop();
  void start();
  // While on, no byte moves and nothing is closed.
  void stall(bool on);
  // Added in each direction.
  void delay(Millis one_way);

  // Replaces a trap that has caught nothing.
  void arm(Trap trap);
  [[nodiscard]] bool sprung() const;
  // Removes the trap, and lets held requests go.
  void release();
  // Whether the server has yet to finish with a late request.
  [[nodiscard]] bool has_late_request() const;

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace ackbridge::test
