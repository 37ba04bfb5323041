#include "core/json_text.h"

#include <fmt/format.h>
#include <simdjson.h>

namespace ackbridge {

bool is_utf8(std::string_view bytes) { return simdjson::validate_utf8(bytes); }

// simdjson checks a number only by converting it, and refuses those that no machine type holds.
bool is_json_number(std::string_view text) {
  const auto skip = [&](char one, char other) {
    const bool found = text.starts_with(one) || text.starts_with(other);
    text.remove_prefix(found ? 1 : 0);
    return found;
  };
  const auto skip_digits = [&] {
    const size_t size = text.size();
    while (!text.empty() && text.front() >= '0' && text.front() <= '9') text.remove_prefix(1);
    return text.size() < size;
  };
  skip('-', '-');
  if (!skip('0', '0') && !skip_digits()) return false;
  if (skip('.', '.') && !skip_digits()) return false;
  if (skip('e', 'E')) {
    skip('+', '-');
    if (!skip_digits()) return false;
  }
  return text.empty();
}

void append_json_string(std::string& json, std::string_view text) {
  json += '"';
  size_t plain_from = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if (byte >= 0x20 && byte != '"' && byte != '\\') [[likely]]
      continue;
    json.append(text, plain_from, at - plain_from);
    plain_from = at + 1;
    if (byte < 0x20) {
      fmt::format_to(std::back_inserter(json), "\\u{:04x}", byte);
    } else {
      json += '\\';
      json += text[at];
    }
  }
  json.append(text, plain_from);
  json += '"';
}

std::string printable(std::string_view bytes, size_t size_max) {
  const bool keep_non_ascii = is_utf8(bytes);
  std::string text;
  for (const unsigned char byte : bytes) {
    const bool inside_character = keep_non_ascii && (byte & 0xc0) == 0x80;
    if (text.size() >= size_max && !inside_character) return text + "...";
    if (byte < 0x20 || byte == 0x7f || (byte > 0x7f && !keep_non_ascii)) {
      text += fmt::format("\\x{:02x}", byte);
    } else {
      text += static_cast<char>(byte);
    }
  }
  return text;
}

}  // namespace ackbridge
