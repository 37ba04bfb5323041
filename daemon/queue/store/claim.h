// One call of claim.sql: leases runs of a group's partitions, and reads their messages.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "queue/store/engine.h"
#include "queue/store/segment.h"

namespace ackbridge::queue {

// As the SQL type `wanted_run`.
struct WantedRun {
  Pick pick;
  size_t bytes_max = 0;
  std::string_view lease;  // Empty for a route.
  int64_t seconds = 0;     // 0: the queue's.
  bool auto_ack = false;
};

struct Claim {
  std::vector<WantedRun> runs;
  size_t lease_bytes_max = 0;
  int64_t holder = 0;    // Of a route.
  bool adopted = false;  // The holder has these runs already, so they are no picks from the board.
};

// Consecutive messages of one partition; none if it was not free.
struct Run {
  int64_t partition = 0;
  int64_t first = 0;
  int64_t end = 0;
  std::string_view name;
  int64_t head = 0;     // The end of the partition, or of the adopted run.
  int64_t skipped = 0;  // Messages before `first` that retention took before the group had finished them.
  Millis wait{};
  // The cursor as it was before.
  int64_t deliveries = 0;
  int64_t delivered_to = 0;
  int64_t failures = 0;
  int64_t failed_offset = 0;

  std::vector<Segment> segments;

  [[nodiscard]] int64_t size() const { return end - first; }
};

struct Claimed {
  int64_t queue_id = 0;
  int64_t group_id = 0;
  int64_t stamp = 0;
  std::vector<Run> runs;  // One for each that was wanted; none if the group's epoch has ended.
  std::shared_ptr<const void> storage;
};

// Also tells the board what became of the picks.
Result<Claimed> claim(Engine& engine, Group& group, const Claim& request);

}  // namespace ackbridge::queue
