// Stream entries and their ids, as replies give them.
#pragma once

#include <fmt/format.h>

#include <array>
#include <span>
#include <vector>

#include "core/message.h"
#include "redis/resp.h"

namespace ackbridge::redis {

inline Position position_of(std::string_view id) {
  return {to_number(id), to_number(id.substr(id.find('-') + 1))};
}
inline std::string id_of(Position position) { return fmt::format("{}-{}", position.high, position.low); }

// Whether it is in a group's stream of replayed dead letters. lua/group.lua has the same number.
inline bool is_replay(Position position) { return position.high == 18446744073709550000U; }

// `entry` is {id, fields}.
inline std::span<const Field> fields_of(Reply entry, Arena& arena) {
  const auto texts = entry[1].elements();
  const std::span fields = arena.make<Field>(texts.size() / 2);
  for (size_t index = 0; index < fields.size(); ++index) {
    fields[index] = {texts[2 * index].text(), texts[2 * index + 1].text()};
  }
  return fields;
}

// A dead letter is the input's fields, then these.
inline constexpr std::array<std::string_view, 4> dead_fields{"dead:reason", "dead:route", "dead:id",
                                                             "dead:attempts"};

inline std::vector<Field> dead_letter_fields(const Input& input, std::string_view reason,
                                             std::string_view route, std::string_view attempts) {
  std::vector fields(input.message.entry.begin(), input.message.entry.end());
  const auto* name = dead_fields.begin();
  for (const std::string_view value : {reason, route, input.id, attempts}) fields.push_back({*name++, value});
  return fields;
}

struct DeadEntry {
  std::span<const Field> original;
  std::string_view reason;
  std::string_view route;
  std::string_view id;
  std::string_view attempts;
};

// An entry that we did not write is all original.
inline DeadEntry split_dead_letter(std::span<const Field> fields) {
  if (fields.size() <= dead_fields.size()) return {fields};
  const auto ours = fields.last(dead_fields.size());
  for (size_t index = 0; index < ours.size(); ++index) {
    if (ours[index].name != dead_fields[index]) return {fields};
  }
  return {fields.first(fields.size() - ours.size()), ours[0].value, ours[1].value, ours[2].value,
          ours[3].value};
}

}  // namespace ackbridge::redis
