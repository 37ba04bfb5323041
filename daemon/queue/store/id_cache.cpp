#include "queue/store/id_cache.h"

#include <utility>

namespace ackbridge::queue {
namespace {

constexpr size_t cache_bytes_max = size_t{16} << 20;
constexpr size_t tail_ids_max = 48'000;
constexpr int64_t tail_offsets_max = 1'000'000;

size_t bytes_of(const std::string& key, const Tail& tail) { return 200 + key.size() + tail.bytes(); }

}  // namespace

void Tail::add(uint64_t hash, int64_t offset) {
  if (count_ == 0) first_offset_ = offset;
  last_offset_ = offset;
  if (++count_ * 4 > slots_.size() * 3) {
    for (const Slot slot : std::exchange(slots_, std::vector<Slot>(std::max<size_t>(4, slots_.size() * 2)))) {
      if (slot.fingerprint != 0) place(slot);
    }
  }
  place({fingerprint_of(hash), static_cast<uint32_t>(offset - first_offset_)});
}

void Tail::place(Slot slot) {
  const size_t mask = slots_.size() - 1;
  size_t at = slot.fingerprint & mask;
  while (slots_[at].fingerprint != 0) at = (at + 1) & mask;
  slots_[at] = slot;
}

bool Tail::is_full() const {
  return count_ > tail_ids_max || last_offset_ - first_offset_ > tail_offsets_max;
}

Tail IdCache::remove(Entries::iterator entry) {
  bytes_ -= bytes_of(entry->first, entry->second);
  by_key_.erase(entry->first);
  Tail tail = std::move(entry->second);
  entries_.erase(entry);
  return tail;
}

Tail IdCache::take(const std::string& key) {
  const std::lock_guard lock(mutex_);
  const auto found = by_key_.find(key);
  return found == by_key_.end() ? Tail() : remove(found->second);
}

void IdCache::put(const std::string& key, Tail tail) {
  if (tail.stamp == 0 || tail.is_full()) return;
  const std::lock_guard lock(mutex_);
  if (const auto found = by_key_.find(key); found != by_key_.end()) remove(found->second);
  bytes_ += bytes_of(key, tail);
  const auto entry = entries_.emplace(entries_.end(), key, std::move(tail));
  by_key_.emplace(entry->first, entry);
  while (bytes_ > cache_bytes_max) remove(entries_.begin());
}

}  // namespace ackbridge::queue
