// One call of commit.sql: appends, cursor moves and dead letters, all or nothing.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "queue/store/engine.h"
#include "queue/store/store.h"

namespace ackbridge::queue {

struct Append {
  PushItem item;                    // Checked, and with its partition named.
  uint64_t id_hash = 0;             // Of the queue, the partition and the chosen id.
  const Append* repeats = nullptr;  // An earlier one of the same request, with the same id.

  // Where it is stored, or where the original is.
  bool is_duplicate = false;
  int64_t partition = 0;
  int64_t offset = 0;
  Timestamp created_at = 0;
};

// Sets `id_hash` and `repeats`.
void find_repeats(std::span<Append> appends);

// As the SQL type `cursor_move`.
struct Move {
  int64_t queue = 0;
  int64_t group = 0;
  int64_t partition = 0;
  int64_t stamp = 0;  // What the cursor's must still be, unless a route holds it.
  bool needs_live_lease = false;
  int64_t next = 0;
  bool ends_lease = false;
  int64_t failures = 0;
  int64_t failed_offset = 0;
  Millis delay{};
};

struct NewDeadLetter {
  int64_t group = 0;
  int64_t partition = 0;
  int64_t offset = 0;
  int64_t failures = 0;
  std::string_view error;  // Any bytes.
};

// In whose name a route commits: as the holder of a group, or under a permit of an epoch.
struct Authority {
  int64_t group = 0;
  int64_t holder = 0;
  std::string_view epoch;
  std::string_view name;
  uint64_t receipt = 0;
  std::string_view receipt_bytes;
};

struct Commit {
  std::vector<Append*> appends;  // No two with the same id.
  std::vector<Move> moves;       // No two of the same cursor.
  std::vector<NewDeadLetter> dead_letters;
  std::vector<int64_t> outbox_rows;  // Deleted with it; in ascending order.
  Authority authority;
  int64_t stamp = unique_number();  // The cursors' new one.

  // Adds those that are neither repeats nor known to be duplicates.
  void add(std::span<Append> candidates);
};

enum class Committed {
  yes,
  has_duplicates,  // Nothing was stored; they are marked.
  is_stale,        // Nothing was stored: a cursor has changed, or an outbox row is gone.
};

Result<Committed> try_commit(Engine& engine, Commit& commit);

// Commits `commit` with those of `appends` whose ids the queue does not hold.
Result<Committed> commit_without_duplicates(Engine& engine, Commit& commit, std::span<Append> appends);

}  // namespace ackbridge::queue
