// The names of our own keys. Each shares the hash slot of the stream that it is about.
#pragma once

#include <string>
#include <string_view>

namespace ackbridge::redis {

// `ackbridge:{tag}:`
[[nodiscard]] std::string key_prefix(std::string_view stream);
// `ackbridge:{tag}:stream:group:`
[[nodiscard]] std::string key_prefix(std::string_view stream, std::string_view group);
// Where the receipts for `stream` go. If slots do not matter, that stays the same when the stream is renamed.
[[nodiscard]] std::string receipt_prefix(std::string_view stream, bool in_cluster);

}  // namespace ackbridge::redis
