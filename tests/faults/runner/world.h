// The brokers, daemons and producer of one round.
#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <thread>

#include "faults/runner/hosts.h"
#include "faults/runner/schedule.h"
#include "support/sites/rig.h"

namespace ackbridge::faults {

struct Setting {
  test::PostgresServer& postgres;
  test::DaemonOptions daemon;
  size_t rate;          // Inputs per second.
  test::Millis lull{};  // Of undisturbed flow, after a recovery.
};

// For the thread that strikes. It throws when a daemon ends by itself or the flow does not come back.
class World {
 public:
  struct Outlet {
    Host* host;
    std::string name;
  };

  World(const Schedule& schedule, const Setting& setting);

  Host& source() { return source_; }
  Host& destination() { return *outlet().host; }
  [[nodiscard]] const Outlet& outlet() const { return outlets_.back(); }
  Host& add_host(const std::string& kind);
  // Edits the config, for each daemon's next start.
  void move_outlet(Host& host);
  void restore_outlet();
  // With a harmless change to the route.
  std::string edited_config() { return ++edits_, config(); }

  [[nodiscard]] test::Millis lease() const;
  [[nodiscard]] test::Millis grace() const;

  std::deque<test::Daemon>& daemons() { return daemons_; }
  // Any thread, while the one that strikes only waits.
  void signal_all(int number) const;
  void kill_all();
  // Starts each daemon that was killed.
  void revive();
  // A daemon beyond the schedule's number, which is not revived.
  test::Daemon& stand_in();

  // Whoever holds this may use the source's site, and break its server without leaving an input in doubt.
  [[nodiscard]] std::unique_lock<std::recursive_mutex> hold_producer() {
    return std::unique_lock(producing_);
  }
  void produce(size_t count);
  // The next input, for the caller to store.
  test::Sample next_input() { return schedule_.plot.input(inputs_++); }
  [[nodiscard]] bool next_input_is_plain() const { return schedule_.plot.is_plain(inputs_); }
  [[nodiscard]] size_t inputs() const { return inputs_; }

  void await_flow();
  void await_drained();
  // Stops the producer, and waits for the daemons to settle the rest.
  void finish();
  // Leaves one daemon, which must then remove the others' names and all receipts, and stops it.
  void await_tidy();
  Violations judge();
  [[nodiscard]] std::string logs() const;

 private:
  [[nodiscard]] std::string config() const;
  void keep_producing(const std::stop_token& stop);
  [[nodiscard]] double settled() const;

  const Schedule& schedule_;
  const Setting& setting_;
  Host source_;
  std::deque<Host> other_hosts_;
  std::vector<Outlet> outlets_;  // The route writes to the last.
  size_t edits_ = 0;
  std::deque<test::Daemon> daemons_;
  std::optional<test::Daemon> stand_in_;
  std::recursive_mutex producing_;
  std::atomic<size_t> inputs_ = 0;
  std::jthread producer_;
};

}  // namespace ackbridge::faults
