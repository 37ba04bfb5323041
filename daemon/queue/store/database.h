// A few connections that all of a daemon's routes and requests share.
#pragma once

#include <atomic>
#include <condition_variable>
#include <initializer_list>
#include <list>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "core/broker.h"
#include "core/clock.h"
#include "queue/store/connection.h"

namespace ackbridge::queue {

// For a call that has little to do, and for one whose work grows with the queue.
inline constexpr Millis short_call{15'000};
inline constexpr Millis long_call{120'000};

// Any thread. Nothing relies on a session, so a pooler in transaction mode can stand in between.
class Database {
 public:
  Database(const std::string& url, size_t connections_max);

  // Runs `ackbridge.<function>` as one transaction, again if it loses a deadlock. Gives up after `limit`.
  Result<Rows> call(std::string_view function, std::initializer_list<Argument> arguments,
                    Millis limit = short_call);
  // The same, for a function that returns nothing.
  Status perform(std::string_view function, std::initializer_list<Argument> arguments) {
    return call(function, arguments).transform([](const Rows&) {});
  }
  Result<Rows> execute(const std::string& statement, std::span<const Argument> arguments, Millis limit);
  // Read-only, and cancelled by the server if it takes long.
  Result<Rows> report(const std::string& query, std::span<const Argument> arguments);
  // On a connection of its own, without installing anything.
  Result<std::vector<Finding>> inspect();

  // Fails every call, in progress or to come.
  void close();

  [[nodiscard]] const std::string& address() const { return endpoint_.address; }
  // Whether a connection has ever been made.
  [[nodiscard]] bool was_reached() const { return was_reached_; }

 private:
  struct Watched {
    const Connection* connection;
    Clock::time_point deadline;
    bool was_cut = false;
  };

  Result<std::unique_ptr<Connection>> acquire(Clock::time_point deadline);
  void release(std::unique_ptr<Connection> connection);
  Result<std::unique_ptr<Connection>> connect();
  template <class Work>
  auto within(Millis limit, const Connection& connection, const Work& work) -> decltype(work());
  template <class Work>
  Result<Rows> with_connection(Millis limit, const Work& work);
  void cut_overdue(const std::stop_token& stop);

  const Endpoint endpoint_;
  const size_t connections_max_;
  std::atomic<bool> was_reached_ = false;
  std::mutex mutex_;
  std::condition_variable released_;
  std::vector<std::unique_ptr<Connection>> idle_;
  size_t in_use_ = 0;
  bool closed_ = false;
  std::list<Watched> watched_;
  std::jthread watchdog_;
};

}  // namespace ackbridge::queue
