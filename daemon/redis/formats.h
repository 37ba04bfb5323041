// What the files of the single layouts share with layout.cpp.
#pragma once

#include <string>
#include <vector>

#include "core/message.h"
#include "core/result.h"
#include "json/document.h"
#include "redis/resp.h"

namespace ackbridge::redis {

inline constexpr std::string_view header_prefix = "h:";
inline constexpr std::string_view faststream_field = "__data__";
inline constexpr std::string_view watermill_id_field = "_watermill_message_uuid";

// One entry being decoded. The body and headers point into the entry, or at what keep() returned.
struct Reading {
  std::span<const Field> entry;
  Arena& arena;
  std::vector<Field>& headers;
  std::string& scratch;
  std::string_view body;
  size_t kept = 0;

  std::string_view keep(std::string_view bytes) {
    kept += bytes.size();
    return arena.copy(bytes);
  }

  // The last of that name, which is what a reader that builds a map sees. Null if there is none.
  [[nodiscard]] const Field* find(std::string_view name) const;
  [[nodiscard]] Result<const Field*> require(std::string_view name) const;
  // Makes a header of every other field, so that none is dropped.
  void keep_others(std::initializer_list<const Field*> used, std::string_view prefix = {});
};

// One XADD being encoded.
struct Writing {
  std::string_view start;  // The arguments before the fields.
  std::string& bytes;

  void begin(size_t field_count) {
    append_length(bytes, '*', 3 + 2 * field_count);
    bytes += start;
  }
  void field(std::string_view name, const auto&... value) {
    append_argument(bytes, name);
    append_argument(bytes, value...);
  }
  void fields(std::span<const Field> list, std::string_view prefix = {}) {
    for (const Field& each : list) {
      append_argument(bytes, prefix, each.name);
      append_argument(bytes, each.value);
    }
  }
};

// The body as a flat object.
Status read_fields(Reading& reading, std::span<const Field> fields);
Status write_fields(const Output& output, Writing& writing);

Status read_faststream(Reading& reading);
Status write_faststream(const Output& output, Writing& writing);

Status read_watermill(Reading& reading);
Status write_watermill(const Output& output, Writing& writing);

[[nodiscard]] bool has_spring_marker(std::span<const Field> entry);
Status read_spring(Reading& reading);
// `as_java` wraps each name and value as Java's serialization does.
Status write_spring(const Output& output, Writing& writing, bool as_java);

}  // namespace ackbridge::redis
