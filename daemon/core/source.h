// The reading side of a broker. docs/guarantee.md explains the protocol.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/clock.h"
#include "core/message.h"
#include "core/outbox.h"
#include "core/result.h"

namespace ackbridge {

// What becomes of one input.
struct Verdict {
  enum class Kind : uint8_t {
    ack,
    drop,         // To the source, the same as `ack`.
    dead_letter,  // Store a dead letter and acknowledge.
    retry,        // Deliver it again after `delay`, and nothing later of its key before it.
    hold,         // Not handled, because an earlier input of its line is retried. Deliver it after that one.
  };

  const Input* input = nullptr;
  Kind kind = Kind::ack;
  uint32_t failures = 0;  // For `retry` and `dead_letter`: failed runs, this one included.
  Millis delay{};
  std::string reason;
};

// One atomic write at the source. The inputs of a line are settled in their order, but those of one
// batch may be spread over several settlements.
struct Settlement {
  std::span<const Verdict> verdicts;
  const Outbox* outputs = nullptr;  // For the source's own broker, or null.
  uint64_t receipt = 0;  // If not 0, the number of the receipt for these inputs: the name's new progress.
};

struct Tenure {
  // Random, made with the group and kept at the source. A recreated group or a seek makes a new one.
  std::string epoch;
  std::string former_epochs;  // Up to 100 that it replaced, the newest first, with spaces between.
  // Differs after the server has restarted or failed over, when it may have forgotten reads and acks.
  std::string incarnation;
  bool keeps_progress = true;  // If not, every receipt of an earlier name is open.
};

// Another consumer name that has a permit, or inputs, in the group.
struct Holder {
  std::string name;
  bool expired = false;       // Silent for longer than its lease, closed or revoked.
  bool holds_inputs = false;  // Known only if it has expired.
  std::string destination;    // As given to open().
};

struct Backlog {
  std::optional<uint64_t> lag;  // Not yet read; empty if the broker cannot tell.
  uint64_t pending = 0;         // Read and not acknowledged, those that wait for a retry included.
  uint64_t dead_letters = 0;
  uint64_t vanished = 0;    // Removed by someone else before they were acknowledged, since the last call.
  Millis oldest_pending{};  // How long ago the oldest pending input was stored.
  bool paused = false;
};

// One consumer name's use of one group. The name is used once: after any error the route drops this
// object, opens another under a new name, and takes over from itself. So nothing here reconnects, or
// resends a write that may have happened. Every call has a deadline.
//
// Three threads call it at the same time, each its own section below.
class Source {
 public:
  virtual ~Source() = default;

  // The reader's.

  // Creates what is missing and writes the permit of `name`. `destination` is where its receipts go.
  virtual Result<Tenure> open(std::string_view name, std::string_view destination) = 0;
  // Whether this name may read. False while another holds the lock of a keyed stream.
  virtual Result<bool> lead() = 0;
  // Ends the permit and lock of `name`, after any settlement in flight. It stays a holder until adopted.
  virtual Status revoke(std::string_view name) = 0;
  // Moves all that the revoked `name` holds to this name, then removes it. read() delivers these inputs
  // before any others of their key, and lets none of them pass to a name that has not taken over.
  virtual Status adopt(std::string_view name) = 0;
  // Adopted inputs, retries that are due, or new ones. Returns as soon as there are any, and an empty
  // batch after `wait` at the latest. `bytes_max` holds as far as the broker can tell sizes in advance.
  virtual Result<std::unique_ptr<Batch>> read(size_t count_max, size_t bytes_max, Millis wait) = 0;
  // Called last, when the other threads are done. Gives up the permit and lock; if inputs are
  // unsettled, the name stays as an expired holder.
  virtual Status close() = 0;

  // The committer's.

  // All of it or nothing, and only while the permit stands.
  virtual Status settle(const Settlement& settlement) = 0;

  // The keeper's, and the reader's too; the route never makes two of these calls at once.

  // Extends the lease. `fenced` if the permit is gone or the epoch has changed.
  virtual Status renew() = 0;
  virtual Result<std::vector<Holder>> holders() = 0;
  // Counts the backlog, and does the source's own housekeeping. Called about once a second.
  virtual Result<Backlog> survey() = 0;
  // Each name's last settled receipt. It outlives the name's permit, until forget().
  virtual Result<std::map<std::string, uint64_t>> progress() = 0;
  virtual Status forget(std::string_view name) = 0;
  // Whether none of these inputs can be delivered again.
  virtual Result<bool> all_acknowledged(std::span<const Position> positions) = 0;
};

}  // namespace ackbridge
