// Queen MQ's HTTP API, as a careful client uses it: a 2xx alone is never taken for success.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/broker.h"
#include "queue/remote/link.h"

namespace ackbridge::queue::remote::queen {

// The views of both structs point into a reply, or into what the caller keeps.
struct Delivery {
  std::string_view id;
  std::string_view transaction_id;
  std::string_view partition_id;
  std::string_view partition;
  std::string_view lease;
  std::string_view payload;
};

struct Ack {
  const Delivery* delivery = nullptr;
  std::string_view status = "completed";
  std::string_view error;
};

struct Pop {
  std::string_view queue;
  std::string_view partition;  // Empty: any.
  std::string_view group;
  bool start_at_newest = false;
  size_t count = 1;
  size_t partitions = 1;
  Millis lease{};
  Millis wait{};
};

struct Popped {
  std::vector<Delivery> deliveries;
  std::shared_ptr<const void> storage;
  size_t bytes = 0;
};

// The items of a push, as JSON without the brackets.
class Items {
 public:
  // An empty `id` leaves it to the server.
  void add(std::string_view queue, std::string_view partition, std::string_view id, std::string_view payload);
  // With an `epoch`, outputs without an id get one that is derived from their input.
  void add(const Outbox& outputs, const Destinations& destinations, std::string_view epoch);

  [[nodiscard]] const std::string& json() const { return json_; }
  [[nodiscard]] size_t size() const { return size_; }

 private:
  std::string json_;
  size_t size_ = 0;
};

Result<Popped> pop(Link& link, const Pop& request);
// Succeeds if every item is stored, now or before.
Status push(Link& link, const Items& items);
// `fenced` if a lease was lost; `rejected` if the server no longer finds a message by its id.
Status ack(Link& link, std::string_view group, std::span<const Ack> acks);
// As ack(). `rejected` also if an item is a duplicate; then nothing was done.
Status transact(Link& link, std::string_view group, std::span<const Ack> acks, const Items& items);
// `fenced` if it has expired.
Status extend(Link& link, std::string_view lease, Millis time);
// Makes a queue of our own, and returns its id. Before 1.0, only this sets the length of a lease.
Result<std::string> configure(Link& link, std::string_view queue, Millis lease);
// The group's unacknowledged messages; empty if this server cannot tell.
Result<std::optional<uint64_t>> depth(Link& link, std::string_view queue, std::string_view group);

}  // namespace ackbridge::queue::remote::queen
