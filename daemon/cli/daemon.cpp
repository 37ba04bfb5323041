#include "cli/daemon.h"

#include <algorithm>

#include "cli/discard.h"
#include "core/log.h"
#include "http/server.h"
#include "queue/api/api.h"
#include "queue/remote/bridge_host.h"

namespace ackbridge::cli {
namespace {

// A listener that is replaced frees its port within this time.
constexpr Millis port_handover_time{1'000};

std::vector<Fleet::Order> order_routes(const Setup& setup, const WiredBrokers& brokers,
                                       bool forget_destination) {
  std::vector<Fleet::Order> orders;
  for (const config::Route& route : setup.config.routes) {
    const auto plugin = setup.plugin_hashes.find(route.name);
    std::string fingerprint = fmt::format(
        "{}\n{}\n{}\n{}\n{}", route.name, route.source.name, route.fingerprint,
        plugin == setup.plugin_hashes.end() ? 0 : plugin->second, brokers.at(route.broker).fingerprint);
    for (const config::Slot& slot : route.out) fingerprint += brokers.at(slot.broker).fingerprint;
    orders.emplace_back(std::move(fingerprint), std::make_shared<config::Route>(route),
                        make_plan(route, setup, brokers));
    orders.back().plan.forget_destination = forget_destination;
  }
  return orders;
}

}  // namespace

Status Daemon::apply(const Setup& setup, bool forget_destination) {
  WiredBrokers brokers;
  for (const config::Broker& broker : setup.config.brokers) {
    const auto former = brokers_.find(broker.name);
    const bool stays = former != brokers_.end() && former->second.fingerprint == broker.fingerprint;
    brokers[broker.name] = stays ? former->second : wire_broker(broker);
  }
  // Listeners first: a second daemon that cannot bind must not have touched a message.
  RETURN_IF_FAILED(listeners_.replace(order_listeners(setup.config, brokers)));
  fleet_.replace(order_routes(setup, brokers, forget_destination));

  const std::lock_guard lock(mutex_);
  auto former = std::exchange(monitors_, {});
  for (const auto& [name, wired] : brokers) {
    const std::shared_ptr<Monitor>& kept = former[wired.broker.get()];
    monitors_[wired.broker.get()] = kept ? kept : std::make_shared<Monitor>(name, wired.broker);
  }
  discard(std::pair(std::move(former), std::exchange(brokers_, std::move(brokers))));
  state_.loading = false;
  return {};
}

std::vector<Listeners::Order> Daemon::order_listeners(const config::Config& config,
                                                      const WiredBrokers& brokers) {
  std::vector<Listeners::Order> orders;
  if (config.admin) {
    const auto start = [this, listener = *config.admin]() -> Result<Listeners::Running> {
      return http::Server::start(listener, admin::make_service(*this));
    };
    orders.push_back({config.admin_fingerprint, *config.admin, start, true});
  }
  for (const config::Broker& broker : config.brokers) {
    const auto* queue = std::get_if<config::Queue>(&broker.settings);
    if (queue == nullptr || !queue->serve) continue;
    const auto start = [wired = brokers.at(broker.name),
                        listener = *queue->serve]() -> Result<Listeners::Running> {
      return queue::Api::start(wired.store, listener, queue::remote::make_bridge_host(wired.broker));
    };
    orders.push_back({broker.name + '\n' + broker.fingerprint, *queue->serve, start});
  }
  return orders;
}

void Daemon::note_reload(std::string error) {
  const std::lock_guard lock(mutex_);
  state_.reloads += error.empty() ? 1 : 0;
  state_.reload_error = std::move(error);
}

bool Daemon::tick() {
  const Status listening = listeners_.start_waiting();
  const bool is_draining = fleet_.tick();
  const std::lock_guard lock(mutex_);
  const std::string error = listening ? "" : listening.error().message;
  if (std::exchange(state_.listener_error, error) != error)
    listener_warning_at_ = Clock::now() + port_handover_time;
  if (!listening && Clock::now() >= listener_warning_at_) {
    log::error("{}; trying again", error);
    listener_warning_at_ = Clock::time_point::max();
  }
  return is_draining || !listening;
}

void Daemon::drain(Clock::time_point deadline) {
  {
    const std::lock_guard lock(mutex_);
    state_.stopping = true;
  }
  fleet_.request_stop();
  listeners_.drain(deadline);
  fleet_.drain(deadline);
}

admin::Overview Daemon::overview() const {
  const std::lock_guard lock(mutex_);
  admin::Overview overview = state_;
  for (const auto& [broker, monitor] : monitors_) overview.brokers.push_back(monitor->report());
  std::ranges::sort(overview.brokers, {}, &admin::BrokerReport::name);
  overview.routes = fleet_.overview();
  return overview;
}

}  // namespace ackbridge::cli
