// The cursors of the pops that this daemon has served, so that their acks need no look-up. The commit
// checks each cursor's stamp, so an entry that is out of date or missing only costs a round trip.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace ackbridge::queue {

// The transaction ids of a partition's delivered messages.
class Delivered {
 public:
  void add(std::string_view id, int64_t offset);
  // After the last add().
  void sort();
  // Its lowest offset at or after `from`; failing that, one before.
  [[nodiscard]] std::optional<int64_t> find(std::string_view id, int64_t from) const;
  [[nodiscard]] size_t size() const { return offsets_.size(); }

 private:
  std::vector<std::pair<uint64_t, int64_t>> offsets_;  // By the id's hash.
};

struct Cursor {
  int64_t queue_id = 0;
  int64_t group_id = 0;
  int64_t stamp = 0;
  int64_t next = 0;
  int64_t end = 0;  // Of the open batch; without one, of all that was ever delivered.
  bool is_open = false;
  bool is_routed = false;
  std::string live_lease;
  int64_t failures = 0;
  int64_t failed_offset = 0;
  // Only when loaded from the database, which it always is for a nack.
  int64_t retry_limit = 0;
  bool keeps_dead_letters = true;

  std::shared_ptr<const Delivered> delivered;
};

// A partition and a group's name.
using CursorKey = std::pair<int64_t, std::string>;

// Any thread.
class OpenBatches {
 public:
  void put(CursorKey key, Cursor cursor);
  std::optional<Cursor> take(const CursorKey& key);

 private:
  std::mutex mutex_;
  std::map<CursorKey, Cursor> cursors_;
  size_t bytes_ = 0;
};

}  // namespace ackbridge::queue
