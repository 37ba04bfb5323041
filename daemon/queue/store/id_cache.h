// Spares most chosen ids a row in the database's index. For each partition it holds fingerprints of the
// tail: the ids not yet indexed. Forgetting a tail is always safe, since the next commit then indexes it.
#pragma once

#include <cstdint>
#include <list>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

namespace ackbridge::queue {

class Tail {
 public:
  int64_t stamp = 0;  // Of the commit that last added to it. It is whole if the partition has the same.

  void add(uint64_t hash, int64_t offset);

  // Calls `visit(offset)` for every message whose id may have this hash.
  template <class Visit>
  void find(uint64_t hash, const Visit& visit) const {
    if (slots_.empty()) return;
    const uint32_t fingerprint = fingerprint_of(hash);
    const size_t mask = slots_.size() - 1;
    for (size_t at = fingerprint & mask; slots_[at].fingerprint != 0; at = (at + 1) & mask) {
      if (slots_[at].fingerprint == fingerprint) visit(first_offset_ + slots_[at].distance);
    }
  }

  // Whether it is time to have it indexed, before that would hold up a commit for long.
  [[nodiscard]] bool is_full() const;
  [[nodiscard]] size_t bytes() const { return slots_.size() * sizeof(Slot); }

 private:
  struct Slot {
    uint32_t fingerprint = 0;  // 0: free.
    uint32_t distance = 0;     // From the first offset.
  };

  static uint32_t fingerprint_of(uint64_t hash) { return std::max(static_cast<uint32_t>(hash), 1U); }
  void place(Slot slot);

  std::vector<Slot> slots_;
  size_t count_ = 0;
  int64_t first_offset_ = 0;
  int64_t last_offset_ = 0;
};

// Any thread. A commit takes a tail out, so that a concurrent one finds none rather than half of one.
class IdCache {
 public:
  Tail take(const std::string& key);
  void put(const std::string& key, Tail tail);

 private:
  using Entries = std::list<std::pair<std::string, Tail>>;

  Tail remove(Entries::iterator entry);

  std::mutex mutex_;
  Entries entries_;  // The least recently used first.
  std::unordered_map<std::string_view, Entries::iterator> by_key_;
  size_t bytes_ = 0;
};

}  // namespace ackbridge::queue
