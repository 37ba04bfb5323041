// What the acks of the HTTP API do to a cursor. Touches no database.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "queue/store/commit.h"
#include "queue/store/open_batches.h"
#include "queue/store/store.h"

namespace ackbridge::queue {

namespace ack_error {
inline constexpr std::string_view no_cursor = "consumer not found";
inline constexpr std::string_view stale_lease = "invalid or expired lease";
inline constexpr std::string_view committed = "already committed: the cursor has passed this message";
inline constexpr std::string_view unknown =
    "unresolvable: unknown transactionId among the delivered messages";
}  // namespace ack_error

struct Ack {
  const AckItem* item = nullptr;
  Acked* result = nullptr;
  bool was_sought = false;        // Among the finished messages.
  bool is_behind_cursor = false;  // It was found there.
};

// The acks of one request that stand or fall together.
struct AckSet {
  CursorKey key;
  std::vector<std::string_view> leases;  // Unless empty, the live lease must be one of them.
  std::vector<Ack> acks;
};

// A cursor, and what the acks so far have done to it.
struct Draft {
  Cursor cursor;
  bool must_write = false;
  bool needs_live_lease = false;
};

[[nodiscard]] bool holds_lease(const AckSet& set, const Cursor& cursor);

// Whether they only complete messages of the live lease, for which a cursor from memory will do.
[[nodiscard]] bool is_plain(const AckSet& set, const Cursor& cursor);

// Sets each ack's result. `draft` is null if there is no such cursor.
std::optional<NewDeadLetter> apply_acks(const AckSet& set, Draft* draft);

}  // namespace ackbridge::queue
