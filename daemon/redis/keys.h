// The names of our own keys. Each shares the hash slot of the stream that it is about.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ackbridge::redis {

inline constexpr size_t slot_count = 16384;

[[nodiscard]] uint16_t slot_of(std::string_view key);
// A text that, between braces, puts any key in the slot of `key`.
[[nodiscard]] std::string tag_of(std::string_view key);

// `ackbridge:{tag}:`
[[nodiscard]] std::string key_prefix(std::string_view stream);
// `ackbridge:{tag}:stream:group:`
[[nodiscard]] std::string key_prefix(std::string_view stream, std::string_view group);

}  // namespace ackbridge::redis
