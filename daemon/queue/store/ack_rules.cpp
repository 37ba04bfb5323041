#include "queue/store/ack_rules.h"

#include <algorithm>

namespace ackbridge::queue {
namespace {

struct Resolved {
  int64_t offset;
  const AckItem* item;
};

// The acks of unfinished messages, lowest first and nacks before others. Answers the rest.
std::vector<Resolved> resolve(const AckSet& set, const Cursor& cursor) {
  std::vector<Resolved> resolved;
  for (const Ack& ack : set.acks) {
    const auto offset = cursor.delivered->find(ack.item->transaction_id, cursor.next);
    *ack.result = {};
    if (offset && *offset >= cursor.next) {
      resolved.push_back({*offset, ack.item});
    } else if (!offset && !ack.is_behind_cursor) {
      ack.result->error = ack_error::unknown;
    } else if (ack.item->status == AckStatus::completed) {
      ack.result->noop = true;
    } else {
      ack.result->error = ack_error::committed;
    }
  }
  std::ranges::sort(resolved, {},
                    [](const Resolved& one) { return std::pair(one.offset, one.item->status); });
  return resolved;
}

void advance(Cursor& cursor, int64_t next) {
  cursor.next = next;
  if (next > cursor.failed_offset) cursor.failures = 0;
}

void end_lease(Cursor& cursor) {
  cursor.is_open = false;
  cursor.live_lease.clear();
}

std::optional<NewDeadLetter> apply_nack(const Resolved& nack, int64_t partition, Cursor& cursor) {
  end_lease(cursor);
  const AckStatus status = nack.item->status;
  if (status == AckStatus::retry) return std::nullopt;
  if (status == AckStatus::failed && cursor.failures < cursor.retry_limit) {
    cursor.failed_offset = cursor.failures++ == 0 ? nack.offset : std::max(cursor.failed_offset, nack.offset);
    return std::nullopt;
  }
  const NewDeadLetter letter{cursor.group_id, partition, nack.offset, cursor.failures,
                             nack.item->error.empty() ? "Retries exhausted" : nack.item->error};
  cursor.next = nack.offset + 1;
  cursor.failures = 0;
  if (status == AckStatus::failed && !cursor.keeps_dead_letters) return std::nullopt;
  return letter;
}

}  // namespace

bool holds_lease(const AckSet& set, const Cursor& cursor) {
  if (cursor.is_routed) return false;
  return set.leases.empty() || std::ranges::find(set.leases, cursor.live_lease) != set.leases.end();
}

bool is_plain(const AckSet& set, const Cursor& cursor) {
  return holds_lease(set, cursor) && std::ranges::all_of(set.acks, [&](const Ack& ack) {
           return ack.item->status == AckStatus::completed &&
                  cursor.delivered->find(ack.item->transaction_id, cursor.next) >= cursor.next;
         });
}

std::optional<NewDeadLetter> apply_acks(const AckSet& set, Draft* draft) {
  if (draft == nullptr || !holds_lease(set, draft->cursor)) {
    for (const Ack& ack : set.acks)
      *ack.result = {draft == nullptr ? ack_error::no_cursor : ack_error::stale_lease};
    return std::nullopt;
  }
  Cursor& cursor = draft->cursor;
  const std::vector<Resolved> resolved = resolve(set, cursor);
  // A lease is checked by the write, even one that moves nothing.
  draft->needs_live_lease |= !set.leases.empty();
  draft->must_write |= !set.leases.empty() || !resolved.empty();

  std::optional<NewDeadLetter> letter;
  for (const Resolved& ack : resolved) {
    if (ack.item->status != AckStatus::completed) {
      if (cursor.is_open) letter = apply_nack(ack, set.key.first, cursor);
      break;
    }
    advance(cursor, ack.offset + 1);
  }
  if (cursor.next >= cursor.end) end_lease(cursor);
  for (const Ack& ack : set.acks) ack.result->dead_lettered = letter.has_value();
  return letter;
}

}  // namespace ackbridge::queue
