// How Redis Cluster spreads keys. Only keys of one slot can be written in one step.
#pragma once

#include <boost/crc.hpp>
#include <cstdint>
#include <string>
#include <string_view>

namespace ackbridge::config {

// The key's hash tag, or else all of it.
inline std::string_view hashed_part(std::string_view key) {
  const size_t open = key.find('{');
  const size_t close = key.find('}', open);
  if (close == std::string_view::npos || close == open + 1) return key;
  return key.substr(open + 1, close - open - 1);
}

inline uint16_t hash_slot(std::string_view key) {
  const std::string_view part = hashed_part(key);
  boost::crc_xmodem_t crc;
  crc.process_bytes(part.begin(), part.size());
  return crc.checksum() % 16384;
}

// A text that, between braces, puts any key in the slot of `key`.
inline std::string hash_tag_for(std::string_view key) {
  const std::string_view part = hashed_part(key);
  if (!part.empty() && !part.contains('}')) return std::string(part);
  // Such a name cannot stand between braces, but some number has the same slot.
  const uint16_t slot = hash_slot(key);
  for (size_t number = 0;; ++number) {
    if (std::string tag = std::to_string(number); hash_slot(tag) == slot) return tag;
  }
}

}  // namespace ackbridge::config
