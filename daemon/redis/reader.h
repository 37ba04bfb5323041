#pragma once

#include <memory>
#include <optional>
#include <string>

#include "redis/group.h"
#include "redis/layout.h"
#include "redis/lines.h"
#include "redis/lots.h"

namespace ackbridge::redis {

// Brings a name its adopted entries, the retries that are due, and new entries. One thread.
//
// A read that takes entries never blocks, so it can check the permit in the same step: a revoked name takes
// nothing from its successor. Waiting is a plain XREAD on a second connection, which takes nothing.
class Reader {
 public:
  Reader(const std::shared_ptr<Server>& server, Group& group, Lines& lines, Lots& lots);

  Link& waiting_link() { return waiting_; }
  void use_lots() { uses_lots_ = true; }
  void expect_adopted() { has_adopted_ = true; }
  Result<std::unique_ptr<Batch>> read(size_t count_max, size_t bytes_max, Millis wait);

 private:
  // These return whether they found entries, even if all were parked or gone.
  Result<bool> read_any(Batch& batch, size_t count_max, size_t bytes_max);
  Result<bool> read_adopted(Batch& batch, size_t count_max, size_t bytes_max);
  Result<bool> read_due(Batch& batch, size_t count_max, size_t bytes_max);
  Result<bool> read_replays(Batch& batch, size_t count_max);
  Result<bool> read_new(Batch& batch, size_t count_max);

  Result<Reply> take_new(size_t count_max, size_t lot, Arena& arena);
  void fill(Batch& batch, Reply entries);
  Status park(Batch& batch);
  // False if the deadline came first.
  Result<bool> await(Clock::time_point deadline);
  Status start_waiting();
  Status finish_waiting();

  Group& group_;
  Lines& lines_;
  Lots& lots_;
  Decoder decoder_;
  bool uses_lots_ = false;
  size_t last_new_count_ = 0;
  bool has_adopted_ = false;
  bool is_watching_ = false;  // The permit stood when the WATCH on the group's link began.
  bool new_goes_first_ = false;

  Link waiting_;
  std::string newest_id_;  // The group's last delivered id, if a read has just shown it.
  std::optional<Clock::time_point> waiting_since_;
};

}  // namespace ackbridge::redis
