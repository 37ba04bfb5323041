#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "admin/overview.h"
#include "admin/steering.h"
#include "route/route.h"

namespace ackbridge::cli {

// The daemon's routes: one pipeline for each stream or queue that a route reads.
class Fleet {
 public:
  struct Order {
    std::string fingerprint;  // Of all that the pipeline depends on.
    std::shared_ptr<const config::Route> settings;
    route::Plan plan;
  };

  // The main thread's. None but drain() waits.

  // Keeps the pipelines whose fingerprint stays. A new one starts once its predecessor has drained.
  void replace(std::vector<Order> orders);
  // Call it a few times a second. True while a pipeline drains or waits to start.
  bool tick();
  void request_stop();
  void drain(Clock::time_point deadline);
  bool watch_calls();
  // The name of a route that has shown no sign of life for too long; empty if there is none.
  [[nodiscard]] std::string stalled() const;

  // Any thread.

  [[nodiscard]] std::vector<admin::RouteOverview> overview() const;
  [[nodiscard]] Result<admin::Steering> steering(std::string_view name) const;

 private:
  struct Pipeline {
    Order order;
    std::unique_ptr<route::Route> route;  // Null until it starts.
    uint64_t settled = 0;                 // When the rate was last worked out.
    double rate = 0;
  };

  [[nodiscard]] bool has_predecessor(const Order& order) const;
  void measure_rates();

  mutable std::mutex mutex_;  // Held to change `current_`, and by other threads to read it.
  std::list<Pipeline> current_;
  std::list<Pipeline> draining_;
  Clock::time_point measured_at_ = Clock::now();
};

}  // namespace ackbridge::cli
