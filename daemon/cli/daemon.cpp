#include "cli/daemon.h"

#include "admin/service.h"
#include "core/log.h"
#include "queue/remote/bridge_host.h"

namespace ackbridge::cli {

Status Daemon::start(const Setup& setup, bool forget_destination) {
  const std::lock_guard lock(mutex_);
  brokers_ = wire_brokers(setup.config);
  // Listeners first: a second daemon that cannot bind must not have touched a message.
  if (setup.config.admin) {
    VALUE_OR_RETURN(
        server, http::Server::start(*setup.config.admin, admin::make_service([this] { return overview(); })));
    admin_ = std::move(server);
  }
  for (const config::Broker& broker : setup.config.brokers) {
    const WiredBroker& wired = brokers_.at(broker.name);
    if (const auto* queue = std::get_if<config::Queue>(&broker.settings); queue != nullptr && queue->serve) {
      VALUE_OR_RETURN(server, queue::Api::start(wired.store, *queue->serve,
                                                queue::remote::make_bridge_host(wired.broker)));
      apis_.push_back(std::move(server));
    }
    monitors_.push_back(std::make_unique<Monitor>(broker.name, wired.broker));
  }
  for (const config::Route& route : setup.config.routes) {
    route::Plan plan = make_plan(route, setup, brokers_);
    plan.forget_destination = forget_destination;
    routes_.push_back(std::make_unique<route::Route>(std::move(plan)));
  }
  return {};
}

void Daemon::drain(Clock::time_point deadline) {
  stopping_ = true;
  for (const auto& route : routes_) route->request_stop();
  // A request may be waiting for a database that is away, so nothing here waits past the deadline.
  const auto apis_stopped = std::make_shared<Event>();
  std::thread([apis = std::move(apis_), apis_stopped]() mutable {
    apis.clear();
    apis_stopped->set();
  }).detach();
  for (const auto& route : routes_) {
    if (!route->wait_until_stopped(deadline)) {
      log::warn("route `{}`: still busy; its inputs will be delivered again", route->report().route);
    }
  }
  apis_stopped->wait_for(deadline - Clock::now());
}

bool Daemon::note_hangs() {
  bool any = false;
  for (const auto& route : routes_) any |= route->note_hangs();
  return any;
}

admin::Overview Daemon::overview() const {
  const std::lock_guard lock(mutex_);
  admin::Overview overview{.stopping = stopping_};
  for (const auto& monitor : monitors_) overview.brokers.push_back(monitor->report());
  for (const auto& route : routes_) overview.routes.push_back(route->report());
  return overview;
}

}  // namespace ackbridge::cli
