#pragma once

#include <memory>
#include <mutex>
#include <thread>

#include "admin/overview.h"
#include "core/broker.h"
#include "core/event.h"

namespace ackbridge::cli {

// Pings one broker on a thread of its own, so that a readiness check never waits for the network.
class Monitor {
 public:
  Monitor(std::string name, std::shared_ptr<Broker> broker);
  ~Monitor() { stop_.set(); }

  [[nodiscard]] admin::BrokerReport report() const;

 private:
  bool ping();

  std::shared_ptr<Broker> broker_;
  mutable std::mutex mutex_;
  admin::BrokerReport report_;
  Event stop_;
  std::jthread thread_;
};

}  // namespace ackbridge::cli
