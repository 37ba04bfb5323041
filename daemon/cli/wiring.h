// From config to objects: the only place that knows every kind of broker.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "cli/setup.h"
#include "queue/store/store.h"
#include "route/plan.h"

namespace ackbridge::cli {

struct WiredBroker {
  std::shared_ptr<Broker> broker;
  bool is_queue = false;
  std::shared_ptr<queue::Store> store;  // Only the built-in queue has one.
  std::string fingerprint;
};

using WiredBrokers = std::map<std::string, WiredBroker>;

// Neither touches the network.
WiredBroker wire_broker(const config::Broker& broker);
WiredBrokers wire_brokers(const config::Config& config);

route::Plan make_plan(const config::Route& route, const Setup& setup, const WiredBrokers& brokers);

}  // namespace ackbridge::cli
