// Consecutive messages of one partition, as a row of `segments` holds them.
#pragma once

#include <cstdint>
#include <string_view>

#include "queue/store/store.h"

namespace ackbridge::queue {

// Joins the entries of a segment's lists. Neither JSON nor an id can hold it.
inline constexpr char list_separator = '\x1e';

struct Segment {
  int64_t first = 0;
  int64_t end = 0;
  Timestamp created_at = 0;
  std::string_view ids;
  std::string_view trace_ids;
  std::string_view producer;
  std::string_view payloads;

  // Calls `visit(offset, id, trace_id, payload)` for its messages from `from` up to `to`.
  template <class Visit>
  void for_each(int64_t from, int64_t to, const Visit& visit) const {
    Segment rest = *this;
    for (int64_t offset = first; offset < end && offset < to; ++offset) {
      const std::string_view id = take_entry(rest.ids);
      const std::string_view trace_id = take_entry(rest.trace_ids);
      const std::string_view payload = take_entry(rest.payloads);
      if (offset >= from) visit(offset, id, trace_id, payload);
    }
  }

 private:
  static std::string_view take_entry(std::string_view& list) {
    const std::string_view entry = list.substr(0, list.find(list_separator));
    list.remove_prefix(std::min(list.size(), entry.size() + 1));
    return entry;
  }
};

}  // namespace ackbridge::queue
