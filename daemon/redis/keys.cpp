#include "redis/keys.h"

#include <fmt/format.h>

#include <boost/crc.hpp>

namespace ackbridge::redis {
namespace {

std::string_view hashed_part(std::string_view key) {
  const size_t open = key.find('{');
  const size_t close = key.find('}', open);
  if (close == std::string_view::npos || close == open + 1) return key;
  return key.substr(open + 1, close - open - 1);
}

}  // namespace

uint16_t slot_of(std::string_view key) {
  const std::string_view part = hashed_part(key);
  boost::crc_xmodem_t crc;
  crc.process_bytes(part.data(), part.size());
  return crc.checksum() % slot_count;
}

std::string tag_of(std::string_view key) {
  const std::string_view part = hashed_part(key);
  if (!part.empty() && !part.contains('}')) return std::string(part);
  // Such a name cannot stand between braces, but some number has the same slot.
  const uint16_t slot = slot_of(key);
  for (size_t number = 0;; ++number) {
    if (std::string tag = std::to_string(number); slot_of(tag) == slot) return tag;
  }
}

std::string key_prefix(std::string_view stream) { return fmt::format("ackbridge:{{{}}}:", tag_of(stream)); }

std::string key_prefix(std::string_view stream, std::string_view group) {
  std::string prefix = key_prefix(stream).append(stream) + ':';
  // Stream `a:b` with group `c` must differ from stream `a` with group `b:c`.
  for (const char letter : group) {
    prefix += letter == ':' ? "%3A" : letter == '%' ? "%25" : std::string(1, letter);
  }
  return prefix + ':';
}

}  // namespace ackbridge::redis
