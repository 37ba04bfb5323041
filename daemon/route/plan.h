// Everything that a route runs on, wired together and fixed for its lifetime.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/broker.h"
#include "core/handler.h"
#include "core/policy.h"

namespace ackbridge::route {

struct Slot {
  std::string name;
  std::shared_ptr<Broker> broker;
  Destination destination;
  bool direct = false;
  bool partitioned = false;  // Its destination is a queue.
  std::string partition;     // Empty unless fixed.
  std::optional<Path> partition_by;
};

struct Plan {
  std::shared_ptr<Broker> broker;
  Subscription source;
  Policy policy;
  std::shared_ptr<Handler> handler;  // Null: forward.
  std::vector<Slot> slots;           // In the handler's order.
  // Take over inputs even if their receipts lie at a destination that the route no longer has.
  bool forget_destination = false;

  [[nodiscard]] const std::string& name() const { return source.route; }
  // Where the transactional slots go; null if there are none.
  [[nodiscard]] Broker* transactional_broker() const;
  [[nodiscard]] bool crosses_brokers() const;
  // The slots on `where`, as a broker takes them: those of one policy, or of both.
  [[nodiscard]] Destinations destinations(const Broker* where, std::optional<bool> direct) const;
  // The most inputs in one read or commit.
  [[nodiscard]] size_t batch_max() const;
  // What its brokers have to say about it. Leaves out those that do not answer.
  [[nodiscard]] std::vector<Finding> inspect() const;
};

}  // namespace ackbridge::route
