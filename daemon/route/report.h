// What a route tells about itself.
#pragma once

#include <algorithm>
#include <array>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

#include "core/source.h"

namespace ackbridge::route {

// A route of several parts is in the last of their states.
enum class State { paused, standby, running, stopped, starting, waiting };

constexpr std::string_view name_of(State state) {
  constexpr std::array names{"paused", "standby", "running", "stopped", "starting", "waiting"};
  return names[std::to_underlying(state)];
}

struct Histogram {
  static constexpr std::array bounds{1e-5, 1e-4, 1e-3, 2.5e-3, 5e-3, 0.01, 0.025, 0.1, 0.25, 1.0, 10.0, 60.0};

  void add(Clock::duration duration) {
    const double seconds = std::chrono::duration<double>(duration).count();
    ++counts[std::ranges::find_if(bounds, [&](double bound) { return seconds <= bound; }) - bounds.begin()];
    sum += seconds;
  }

  std::array<uint64_t, bounds.size() + 1> counts{};
  double sum = 0;
};

struct Report {
  std::string route;
  State state = State::starting;
  std::string last_error;

  uint64_t acked = 0;
  uint64_t dropped = 0;
  uint64_t dead_lettered = 0;
  uint64_t retries = 0;
  uint64_t takeovers = 0;
  Backlog backlog;  // Its `vanished` counts from the route's start.
  Histogram handler_seconds;
  Histogram commit_seconds;
  Clock::time_point alive_at = Clock::now();  // When it last read, settled, waited on purpose or failed.

  [[nodiscard]] bool ready() const { return state <= State::running; }
};

// A report that several threads keep up to date.
class Scoreboard {
 public:
  template <class Change>
  void update(Change change) {
    const std::lock_guard lock(mutex_);
    change(report_);
  }

  void show_life() {
    update([](Report& report) { report.alive_at = Clock::now(); });
  }

  [[nodiscard]] Report snapshot() const {
    const std::lock_guard lock(mutex_);
    return report_;
  }

 private:
  mutable std::mutex mutex_;
  Report report_;
};

}  // namespace ackbridge::route
