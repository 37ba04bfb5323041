// JSON text for files that have no need of simdjson's header.
#pragma once

#include <string>
#include <string_view>

namespace ackbridge {

[[nodiscard]] bool is_utf8(std::string_view bytes);
[[nodiscard]] bool is_json_number(std::string_view text);

// Appends `text`, which must be UTF-8, as a quoted JSON string.
void append_json_string(std::string& json, std::string_view text);

// Any bytes as UTF-8 without control characters, cut to about `size_max`: for a reason or an error.
[[nodiscard]] std::string printable(std::string_view bytes, size_t size_max = 200);

}  // namespace ackbridge
