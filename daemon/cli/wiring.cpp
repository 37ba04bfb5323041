#include "cli/wiring.h"

#include "queue/remote/broker.h"
#include "queue/store/broker.h"
#include "redis/broker.h"
#include "route/selector.h"

namespace ackbridge::cli {
namespace {

WiredBroker wire(const std::string& name, const config::Redis& settings) {
  return {.broker = redis::make_broker(name, settings)};
}

WiredBroker wire(const std::string& name, const config::Queue& settings) {
  auto store = std::make_shared<queue::Store>(name, settings);
  return {.broker = queue::make_broker(store), .is_queue = true, .store = store};
}

WiredBroker wire(const std::string& name, const config::Remote& settings) {
  return {.broker = queue::remote::make_broker(name, settings), .is_queue = true};
}

// Whether the slot takes a forwarded input in the form that the source stored it.
bool copies(const config::Slot& slot, const WiredBroker& from, const WiredBroker& to) {
  return from.is_queue == to.is_queue && slot.destination.layout.name == "auto" && !slot.partition_by;
}

std::string partitioning_of(const config::Slot& slot, const config::Route& route) {
  if (!slot.partition.empty()) return fmt::format(" in partition `{}`", slot.partition);
  const std::optional<Path>& path = slot.partition_by ? slot.partition_by : route.key;
  return path ? fmt::format(" by `{}`", path->text) : "";
}

}  // namespace

WiredBroker wire_broker(const config::Broker& broker) {
  auto wired = std::visit([&](const auto& settings) { return wire(broker.name, settings); }, broker.settings);
  wired.fingerprint = broker.fingerprint;
  return wired;
}

WiredBrokers wire_brokers(const config::Config& config) {
  WiredBrokers brokers;
  for (const config::Broker& broker : config.brokers) brokers[broker.name] = wire_broker(broker);
  return brokers;
}

route::Plan make_plan(const config::Route& route, const Setup& setup, const WiredBrokers& brokers) {
  const WiredBroker& source = brokers.at(route.broker);
  route::Plan plan{.broker = source.broker, .source = route.source, .policy = route.policy};
  if (!route.handler.value.empty()) plan.handler = setup.handlers.at(route.name);
  if (route.key) {
    plan.source.key_of = [path = *route.key](const Message& message, Arena& arena) {
      return route::select(path, message, arena).transform_error([](const Error& error) {
        return Error{error.fault, "the key " + error.message};
      });
    };
  }
  plan.source.needs_body = plan.handler || route.key;
  for (const config::Slot& slot : route.out) {
    const WiredBroker& destination = brokers.at(slot.broker);
    plan.slots.push_back({slot.name, destination.broker, slot.destination, slot.direct, destination.is_queue,
                          slot.partition, slot.partition_by});
    plan.slots.back().destination.partitioning = partitioning_of(slot, route);
    if (!copies(slot, source, destination)) plan.source.needs_body = true;
  }
  return plan;
}

}  // namespace ackbridge::cli
