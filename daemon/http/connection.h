#pragma once

#include <sys/types.h>

#include <atomic>
#include <memory>
#include <string>
#include <string_view>

#include "core/clock.h"

struct ssl_st;
struct ssl_ctx_st;

namespace ackbridge::http {

inline constexpr std::chrono::seconds silence_max{30};  // Within a request or a response.
inline constexpr std::chrono::seconds idle_max{120};    // Between requests.

// An accepted socket, plain or TLS, with buffers so that a small request costs one read and one write.
// Its own thread does the I/O; the last group of methods is for any thread.
class Connection {
 public:
  // Owns `socket`. `tls` may be null.
  Connection(int socket, ssl_ctx_st* tls);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  // Sleeps until a request begins. False if none will come.
  bool await_request();
  // From now on, reads fail past this many bytes or this much time.
  void limit_reads(size_t bytes, Millis time);
  // Sends what is queued before it waits. Zero or less if nothing more can be read.
  ssize_t read(char* into, size_t size);
  void queue(std::string_view bytes) { queued_ += bytes; }
  // Sends what is queued, then `tail`.
  bool flush(std::string_view tail = {});
  // Closing a socket with unread input resets it, which can destroy the response on its way.
  void discard_input();
  [[nodiscard]] bool peer_is_waiting() const;
  void close_after_response() { stopped_ = true; }
  [[nodiscard]] bool is_closing() const { return stopped_; }

  // Clock::time_point::max() during a request.
  [[nodiscard]] Clock::time_point idle_since() const { return idle_since_; }
  // Ends it as soon as the request in hand is answered.
  void stop_reading();
  void stop_writing() const;

 private:
  static constexpr size_t buffer_size = size_t{64} << 10;

  bool fill();
  bool send_plain(std::string_view head, std::string_view tail) const;
  bool send_encrypted(std::string_view bytes);

  int socket_;
  ssl_st* tls_ = nullptr;
  std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(buffer_size);
  std::string_view unread_;
  std::string queued_;
  size_t read_budget_ = 0;
  Clock::time_point read_deadline_;
  std::atomic<Clock::time_point> idle_since_ = Clock::now();
  std::atomic<bool> stopped_ = false;
};

}  // namespace ackbridge::http
