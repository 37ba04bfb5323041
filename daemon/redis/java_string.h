// A java.lang.String as Java's serialization writes it, which is what Spring's RedisTemplate does by default.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ackbridge::redis {

// As UTF-8. Empty if `bytes` are anything else.
[[nodiscard]] std::optional<std::string> from_java_string(std::string_view bytes);
// `text` must be UTF-8.
[[nodiscard]] std::string to_java_string(std::string_view text);

}  // namespace ackbridge::redis
