#include "queue/store/open_batches.h"

#include <algorithm>

#include "queue/store/ids.h"

namespace ackbridge::queue {
namespace {

constexpr size_t open_bytes_max = size_t{8} << 20;

size_t bytes_of(const Cursor& cursor) { return 400 + cursor.delivered->size() * 24; }

}  // namespace

void Delivered::add(std::string_view id, int64_t offset) { offsets_.emplace_back(hash_id(id), offset); }

void Delivered::sort() { std::ranges::sort(offsets_); }

std::optional<int64_t> Delivered::find(std::string_view id, int64_t from) const {
  const uint64_t hash = hash_id(id);
  const auto found = std::ranges::lower_bound(offsets_, std::pair(hash, from));
  if (found != offsets_.end() && found->first == hash) return found->second;
  if (found != offsets_.begin() && std::prev(found)->first == hash) return std::prev(found)->second;
  return std::nullopt;
}

void OpenBatches::put(CursorKey key, Cursor cursor) {
  const std::lock_guard lock(mutex_);
  // Batches that are acked elsewhere, or never, would pile up.
  if (bytes_ > open_bytes_max) {
    cursors_.clear();
    bytes_ = 0;
  }
  Cursor& place = cursors_[std::move(key)];
  if (place.delivered) bytes_ -= bytes_of(place);
  place = std::move(cursor);
  bytes_ += bytes_of(place);
}

std::optional<Cursor> OpenBatches::take(const CursorKey& key) {
  const std::lock_guard lock(mutex_);
  auto node = cursors_.extract(key);
  if (!node) return std::nullopt;
  bytes_ -= bytes_of(node.mapped());
  return std::move(node.mapped());
}

}  // namespace ackbridge::queue
