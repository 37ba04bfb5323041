#include "redis/java_string.h"

#include <cstdint>

#include "core/big_endian.h"

namespace ackbridge::redis {
namespace {

// After the magic and version, one of two tags, the length, and the text. That differs from UTF-8 in two
// ways: a zero takes two bytes, and a character beyond U+FFFF is two surrogates of three bytes each.
constexpr std::string_view java_magic{"\xac\xed\x00\x05", 4};
constexpr char short_tag = 0x74;
constexpr char long_tag = 0x7c;
constexpr std::string_view long_zero = "\xc0\x80";

uint32_t bits(std::string_view text, size_t at, uint32_t mask) {
  return static_cast<uint8_t>(text[at]) & mask;
}

void append_bytes(std::string& text, std::initializer_list<uint32_t> bytes) {
  for (const uint32_t byte : bytes) text += static_cast<char>(byte);
}

}  // namespace

std::optional<std::string> from_java_string(std::string_view bytes) {
  if (!bytes.starts_with(java_magic) || bytes.size() < 7) return {};
  const bool is_short = bytes[4] == short_tag && big_endian_at<uint16_t>(bytes, 5) == bytes.size() - 7;
  const bool is_long =
      bytes[4] == long_tag && bytes.size() >= 13 && big_endian_at<uint64_t>(bytes, 5) == bytes.size() - 13;
  if (!is_short && !is_long) return {};

  std::string text;
  for (bytes.remove_prefix(is_short ? 7 : 13); !bytes.empty();) {
    size_t used = 1;
    if (bytes.starts_with(long_zero)) {
      text += '\0';
      used = 2;
    } else if (bytes.size() >= 6 && bytes[0] == '\xed' && bits(bytes, 1, 0xf0) == 0xa0 &&
               bytes[3] == '\xed' && bits(bytes, 4, 0xf0) == 0xb0) {
      const uint32_t point = 0x10000 + (bits(bytes, 1, 0xf) << 16 | bits(bytes, 2, 0x3f) << 10 |
                                        bits(bytes, 4, 0xf) << 6 | bits(bytes, 5, 0x3f));
      append_bytes(text, {0xf0 | point >> 18, 0x80 | (point >> 12 & 0x3f), 0x80 | (point >> 6 & 0x3f),
                          0x80 | (point & 0x3f)});
      used = 6;
    } else {
      text += bytes[0];
    }
    bytes.remove_prefix(used);
  }
  return text;
}

std::string to_java_string(std::string_view text) {
  std::string modified;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\0') {
      modified += long_zero;
    } else if (bits(text, at, 0xf8) == 0xf0) {
      const uint32_t point = (bits(text, at, 0x7) << 18 | bits(text, at + 1, 0x3f) << 12 |
                              bits(text, at + 2, 0x3f) << 6 | bits(text, at + 3, 0x3f)) -
                             0x10000;
      append_bytes(modified, {0xed, 0xa0 | point >> 16, 0x80 | (point >> 10 & 0x3f), 0xed,
                              0xb0 | (point >> 6 & 0xf), 0x80 | (point & 0x3f)});
      at += 3;
    } else {
      modified += text[at];
    }
  }
  std::string bytes(java_magic);
  if (modified.size() <= UINT16_MAX) {
    append_big_endian<uint16_t>(bytes += short_tag, modified.size());
  } else {
    append_big_endian<uint64_t>(bytes += long_tag, modified.size());
  }
  return bytes += modified;
}

}  // namespace ackbridge::redis
