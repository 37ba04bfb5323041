#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <vector>

#include "admin/overview.h"
#include "cli/monitor.h"
#include "cli/wiring.h"
#include "http/server.h"
#include "queue/api/api.h"
#include "route/route.h"

namespace ackbridge::cli {

// Everything that runs: brokers, listeners and routes.
class Daemon {
 public:
  // Fails only if a listener cannot be bound. Brokers are waited for.
  Status start(const Setup& setup, bool forget_destination);
  // Stops reading, and waits until `deadline` at most for what is in flight.
  void drain(Clock::time_point deadline);
  bool note_hangs();

  // Any thread.
  [[nodiscard]] admin::Overview overview() const;

 private:
  WiredBrokers brokers_;
  std::vector<std::unique_ptr<Monitor>> monitors_;
  std::vector<std::unique_ptr<queue::Api>> apis_;
  mutable std::mutex mutex_;
  std::vector<std::unique_ptr<route::Route>> routes_;
  std::atomic<bool> stopping_ = false;
  std::unique_ptr<http::Server> admin_;
};

}  // namespace ackbridge::cli
