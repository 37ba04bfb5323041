#include "queue/store/commit.h"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "core/json_text.h"
#include "queue/store/segment.h"

namespace ackbridge::queue {
namespace {

// With its other columns such a row fits a page, and so needs no TOAST rows or their index entries.
constexpr size_t segment_bytes_max = 8'000;
constexpr size_t error_bytes_max = 65'535;

// The appends to one partition.
struct Target {
  std::vector<Append*> appends;
  bool has_ids = false;
  std::string cache_key;
  Tail tail;
};

uint64_t hash_place(const PushItem& item) { return hash_id(item.partition, hash_id(item.queue)); }

bool same_place(const PushItem& one, const PushItem& other) {
  return one.partition == other.partition && one.queue == other.queue;
}

std::vector<Target> group_by_partition(std::span<Append* const> appends) {
  const auto hash = [](const PushItem* item) { return hash_place(*item); };
  const auto equal = [](const PushItem* one, const PushItem* other) { return same_place(*one, *other); };
  std::unordered_map<const PushItem*, size_t, decltype(hash), decltype(equal)> indexes;
  std::vector<Target> targets;
  size_t index = 0;
  for (Append* append : appends) {
    if (targets.empty() || !same_place(append->item, targets[index].appends[0]->item)) {
      index = indexes.try_emplace(&append->item, targets.size()).first->second;
      if (index == targets.size()) targets.emplace_back();
    }
    targets[index].appends.push_back(append);
    targets[index].has_ids |= !append->item.transaction_id.empty();
  }
  return targets;
}

// Cuts targets into rows of `segments`.
class SegmentWriter {
 public:
  explicit SegmentWriter(size_t bytes) { segments_.reserve(bytes); }

  void add(size_t target_number, std::span<Append* const> appends) {
    for (size_t start = 0; start < appends.size();) {
      const auto members = fitting(appends.subspan(start));
      segments_.add(target_number, start, members.size(), join(ids_, members, &PushItem::transaction_id),
                    join(trace_ids_, members, &PushItem::trace_id), null_if_empty(members[0]->item.producer),
                    join(payloads_, members, &PushItem::payload));
      start += members.size();
    }
  }

  [[nodiscard]] const Array& segments() const { return segments_; }

 private:
  static std::span<Append* const> fitting(std::span<Append* const> appends) {
    const std::string_view producer = appends[0]->item.producer;
    size_t bytes = producer.size();
    size_t count = 0;
    for (const Append* append : appends) {
      const PushItem& item = append->item;
      bytes += item.payload.size() + item.transaction_id.size() + item.trace_id.size() + 3;
      if (count > 0 && (bytes > segment_bytes_max || item.producer != producer)) break;
      ++count;
    }
    return appends.first(count);
  }

  static OptionalText join(std::string& list, std::span<Append* const> members,
                           std::string_view PushItem::* part) {
    if (members.size() == 1) return null_if_empty(members[0]->item.*part);
    if (std::ranges::all_of(members, [&](const Append* member) { return (member->item.*part).empty(); })) {
      return std::nullopt;
    }
    list.clear();
    for (const Append* member : members) (list += member->item.*part) += list_separator;
    list.pop_back();
    return list;
  }

  Array segments_;
  std::string ids_;
  std::string trace_ids_;
  std::string payloads_;
};

Array encode(std::span<const Move> moves) {
  Array array;
  for (const Move& move : moves) {
    array.add(move.queue, move.group, move.partition, move.stamp, move.needs_live_lease, move.next,
              move.ends_lease, move.failures, move.failed_offset, move.delay.count());
  }
  return array;
}

Array encode(std::span<const NewDeadLetter> letters) {
  Array array;
  for (const auto& [group, partition, offset, failures, error] : letters) {
    const bool is_text = error.size() <= error_bytes_max && !error.contains('\0') && is_utf8(error);
    array.add(group, partition, offset, failures,
              is_text ? std::string(error) : printable(error, error_bytes_max));
  }
  return array;
}

Result<Rows> send(Engine& engine, const Commit& commit, std::span<Target> targets) {
  size_t bytes = 0;
  for (const Append* append : commit.appends)
    bytes += append->item.payload.size() + append->item.transaction_id.size() + 8;
  SegmentWriter writer(bytes + targets.size() * 100 + 100);
  Array heads;
  Array suspects;
  size_t number = 0;
  for (Target& target : targets) {
    const PushItem& first = target.appends[0]->item;
    writer.add(++number, target.appends);
    if (target.has_ids) {
      target.cache_key = fmt::format("{}\n{}", first.queue, first.partition);
      target.tail = engine.ids.take(target.cache_key);
      for (size_t place = 0; place < target.appends.size(); ++place) {
        const Append& append = *target.appends[place];
        if (append.item.transaction_id.empty()) continue;
        target.tail.find(append.id_hash, [&](int64_t offset) {
          suspects.add(number, place, append.item.transaction_id, offset);
        });
      }
    }
    heads.add(first.queue, first.partition, target.appends.size(), target.has_ids, target.tail.stamp);
  }

  const Authority& by = commit.authority;
  const Millis for_size(bytes / 1000);
  return engine.database.call(
      "commit",
      {engine.feed.origin(), commit.stamp, heads, writer.segments(), suspects, encode(commit.moves),
       encode(commit.dead_letters), Array(commit.outbox_rows), std::nullopt, by.group, by.holder, by.epoch,
       by.name, by.receipt, by.receipt_bytes},
      short_call + for_size);
}

void note_duplicate(Target& target, Row row) {
  Append& append = *target.appends.at(row.number());
  append.is_duplicate = true;
  append.partition = row.number();
  append.offset = row.number();
  append.created_at = row.number();
}

Change note_stored(Target& target, Row row, int64_t stamp) {
  const int64_t partition = row.skip(1).number();
  const int64_t first = row.number();
  const Timestamp created_at = row.number();
  const int64_t queue = row.number();
  const Millis wait(row.number());
  const bool remembers = !row.next_is_null();
  if (!remembers || row.number() == first) target.tail = {};
  if (remembers) target.tail.stamp = stamp;

  int64_t offset = first;
  for (Append* append : target.appends) {
    append->partition = partition;
    append->created_at = created_at;
    append->offset = offset++;
    if (remembers && !append->item.transaction_id.empty()) target.tail.add(append->id_hash, append->offset);
  }
  return {queue, 0, partition, first, offset, wait};
}

}  // namespace

void find_repeats(std::span<Append> appends) {
  std::vector<const Append*> slots;
  for (Append& append : appends) {
    const PushItem& item = append.item;
    if (item.transaction_id.empty()) continue;
    append.id_hash = hash_id(item.transaction_id, hash_place(item));
    if (slots.empty()) slots.resize(std::bit_ceil(appends.size() * 2));
    size_t at = append.id_hash & (slots.size() - 1);
    while (slots[at] != nullptr &&
           (slots[at]->item.transaction_id != item.transaction_id || !same_place(slots[at]->item, item))) {
      at = (at + 1) & (slots.size() - 1);
    }
    append.repeats = slots[at];
    if (slots[at] == nullptr) slots[at] = &append;
  }
}

void Commit::add(std::span<Append> candidates) {
  for (Append& append : candidates) {
    if (append.repeats == nullptr && !append.is_duplicate) appends.push_back(&append);
  }
}

Result<Committed> try_commit(Engine& engine, Commit& commit) {
  std::ranges::sort(commit.moves, {}, [](const Move& move) { return std::pair(move.group, move.partition); });
  std::vector<Target> targets = group_by_partition(commit.appends);
  const auto rows = send(engine, commit, targets);
  if (!rows) {
    if (rows.error().fault == Fault::outage) engine.feed.lose_track();
    return std::unexpected(rows.error());
  }

  Committed committed = Committed::yes;
  std::vector<Change> changes;
  for (size_t index = 0; index < rows->count; ++index) {
    Row row = (*rows)[index];
    const std::string_view kind = row.text();
    const int64_t item = row.number() - 1;
    if (kind == "stale") {
      committed = Committed::is_stale;
    } else if (kind == "duplicate") {
      committed = Committed::has_duplicates;
      note_duplicate(targets.at(item), row);
    } else {
      changes.push_back(note_stored(targets.at(item), row, commit.stamp));
    }
  }
  for (Target& target : targets) engine.ids.put(target.cache_key, std::move(target.tail));
  if (committed != Committed::yes) return committed;

  for (const Move& move : commit.moves) {
    if (move.ends_lease)
      changes.push_back({move.queue, move.group, move.partition, move.next, move.next, move.delay});
  }
  engine.board.apply(changes);
  return committed;
}

Result<Committed> commit_without_duplicates(Engine& engine, Commit& commit, std::span<Append> appends) {
  find_repeats(appends);
  while (true) {
    commit.appends.clear();
    commit.add(appends);
    auto committed = try_commit(engine, commit);
    if (committed != Committed::has_duplicates) return committed;
  }
}

}  // namespace ackbridge::queue
