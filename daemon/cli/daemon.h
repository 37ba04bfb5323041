#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "admin/service.h"
#include "cli/fleet.h"
#include "cli/listeners.h"
#include "cli/monitor.h"
#include "cli/wiring.h"

namespace ackbridge::cli {

// Everything that runs: brokers, listeners and routes. The main thread's, but for what a Subject offers.
class Daemon final : public admin::Subject {
 public:
  // Makes `setup` what runs, and leaves alone whatever it does not change. Fails, changing nothing, only if
  // a listener cannot start. A broker that is away is no failure.
  Status apply(const Setup& setup, bool forget_destination);
  // An empty `error` says that the reload worked.
  void note_reload(std::string error);
  // Call it a few times a second. True while a change is under way.
  bool tick();
  // Stops reading, and waits until `deadline` at most for what is in flight.
  void drain(Clock::time_point deadline);
  Fleet& fleet() { return fleet_; }

  [[nodiscard]] admin::Overview overview() const override;
  [[nodiscard]] Result<admin::Steering> steering(std::string_view route) const override {
    return fleet_.steering(route);
  }

 private:
  std::vector<Listeners::Order> order_listeners(const config::Config& config, const WiredBrokers& brokers);

  WiredBrokers brokers_;
  Clock::time_point listener_warning_at_;
  Listeners listeners_;
  Fleet fleet_;

  mutable std::mutex mutex_;
  std::map<const Broker*, std::shared_ptr<Monitor>> monitors_;
  admin::Overview state_{.loading = true};  // Without its brokers and routes.
};

}  // namespace ackbridge::cli
