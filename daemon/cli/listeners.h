#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "config/listener.h"
#include "core/clock.h"
#include "core/result.h"

namespace ackbridge::cli {

// The daemon's HTTP listeners. One thread at a time.
class Listeners {
 public:
  using Running = std::shared_ptr<void>;  // Stops when it is dropped.

  struct Order {
    std::string fingerprint;
    config::Listener settings;
    std::function<Result<Running>()> start;
    bool outlasts_drain = false;
  };

  // Keeps those whose fingerprint stays. If a new one cannot start, nothing changes.
  Status replace(const std::vector<Order>& orders);
  // Starts those that wait for their predecessor's port.
  Status start_waiting();
  // Waits for the requests in hand, until `deadline` at most.
  void drain(Clock::time_point deadline);

 private:
  struct Entry {
    Order order;
    Running running;
  };

  std::vector<Entry> entries_;
};

}  // namespace ackbridge::cli
