// Bytes within JSON strings.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/arena.h"
#include "json/document.h"

namespace ackbridge::json {

// With its quotes.
void append_base64_string(std::string& json, std::string_view bytes);
// Takes the standard alphabet, padded.
[[nodiscard]] std::optional<std::string> from_base64(std::string_view text);
// Empty unless `value` is such a string.
[[nodiscard]] std::optional<std::string_view> decode_base64(const Value& value, Arena& arena);

// As a string if they are UTF-8, and otherwise as {"base64":"..."}.
void append_bytes(std::string& json, std::string_view bytes);
// The reverse. Any other value, such as a number, reads as its text, which is not copied into `arena`.
[[nodiscard]] std::string_view bytes_of(const Value& value, Arena& arena);

}  // namespace ackbridge::json
