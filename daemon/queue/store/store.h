// The built-in queue, as its HTTP API uses it. Requests are views that must outlive the call.
// A `rejected` error is the caller's mistake; after an `outage` a write may have happened.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/queue.h"
#include "core/clock.h"
#include "core/message.h"
#include "core/result.h"

namespace ackbridge::queue {

inline constexpr std::string_view queue_mode_group = "__QUEUE_MODE__";

// A UUID as text.
struct Uuid {
  std::array<char, 36> characters{};
  [[nodiscard]] std::string_view view() const { return {characters.data(), characters.size()}; }
};

Uuid random_uuid();

// Microseconds since 1970, by the database's clock.
using Timestamp = int64_t;

struct PushItem {
  std::string_view queue;
  std::string_view partition;       // Empty: the default one.
  std::string_view transaction_id;  // Empty: the message id.
  std::string_view payload;         // Valid JSON, stored as it is.
  std::string_view trace_id;        // Kept if it is a UUID.
  std::string_view producer;        // The token's subject, if any.
};

struct Pushed {
  bool duplicate = false;  // Then the other two describe the original.
  Uuid message_id;
  int64_t offset = 0;
};

struct PopRequest {
  std::optional<std::string_view> queue;  // Without it, every queue that matches the next two.
  std::string_view name_space;            // Empty: any.
  std::string_view task;                  // Empty: any.
  std::optional<std::string_view> partition;
  std::string_view group;  // Empty: queue mode.
  // As the client sent them; the store applies the rules for values out of range.
  int64_t batch = 200;
  int64_t partitions = 1;
  int64_t lease_seconds = 0;
  std::string_view subscription_mode;
  std::string_view subscription_from;
  bool auto_ack = false;
  Millis wait{0};
  // Asked on the calling thread, before leasing after a wait, and now and then during it. May be empty.
  std::function<bool()> client_is_there;
};

struct PoppedMessage {
  Uuid id;
  std::string_view chosen_id;  // Empty unless the producer chose one.
  std::string_view payload;
  std::string_view trace_id;  // Empty: null.
  std::string_view producer;  // Empty: null.
  Timestamp created_at = 0;
  int64_t offset = 0;
  int64_t delivery_attempt = 1;

  [[nodiscard]] std::string_view transaction_id() const { return chosen_id.empty() ? id.view() : chosen_id; }
};

struct PoppedPartition {
  std::string_view name;
  Uuid id;
  std::vector<PoppedMessage> messages;  // Never empty.
};

struct Claimed;

struct Popped {
  std::string lease_id;                                // Empty with `auto_ack`.
  std::vector<PoppedPartition> partitions;             // Empty: nothing to deliver.
  std::vector<std::shared_ptr<const Claimed>> claims;  // Owns what the views point into.
};

enum class AckStatus : uint8_t { dlq, failed, retry, completed };

struct AckItem {
  std::string_view transaction_id;
  std::string_view partition_id;  // Any text; what is no partition's id just fails.
  std::string_view group;         // Empty: queue mode.
  std::string_view lease_id;      // Empty: none.
  AckStatus status = AckStatus::completed;
  std::string_view error;  // Empty: the default.
};

struct Acked {
  std::string_view error;  // Static text. Empty on success, which is also `leaseReleased`.
  bool dead_lettered = false;
  bool noop = false;
};

struct Transaction {
  std::span<const PushItem> pushes;
  std::span<const AckItem> acks;
  std::span<const std::string_view> required_leases;
};

struct Transacted {
  std::string_view reason;  // Empty if it committed; else `duplicate` or `ack_rejected`.
  std::string error;
  // If it committed, one for each push and ack. `duplicate` marks a repeat within the transaction.
  std::vector<Pushed> pushes;
  std::vector<Acked> acks;
};

struct Extended {
  int64_t renewed = 0;       // Partitions; 0 if the lease is unknown or has expired.
  Timestamp expires_at = 0;  // The earliest of them.
};

class Engine;

// Any thread. It connects, and creates or upgrades its tables, when first used. Every call has a deadline.
class Store {
 public:
  Store(std::string broker_name, const config::Queue& settings);
  ~Store();
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;

  // Stores all the items but the duplicates, in one commit. A bad name or id rejects the whole request.
  Result<std::vector<Pushed>> push(std::span<const PushItem> items);
  Result<Popped> pop(const PopRequest& request);
  // Undoes a pop whose reply could not be sent, so that it costs no delivery attempt.
  Status give_back(const Popped& popped);
  Result<std::vector<Acked>> ack(std::span<const AckItem> items);
  Result<Transacted> transact(const Transaction& transaction);
  Result<Extended> extend_lease(std::string_view lease_id, int64_t seconds);
  // Whether it existed.
  Result<bool> delete_queue(std::string_view queue);
  Status health();

  // One statement of the management API, with `values` as $1, $2 and so on. Both return the first column of
  // the first row, or nothing, and use connections that no push or pop waits for.
  using Values = std::span<const std::optional<std::string_view>>;
  Result<std::string> report(std::string_view query, Values values);  // Read-only.
  Result<std::string> command(std::string_view statement, Values values);

  // For shutdown: pops that wait, now or later, return at once.
  void end_long_polls();

  // For this folder's other classes.
  Engine& engine() { return *engine_; }

 private:
  std::unique_ptr<Engine> engine_;
};

}  // namespace ackbridge::queue
