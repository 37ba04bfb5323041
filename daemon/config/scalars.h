// Numbers and durations as a config file spells them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/clock.h"

namespace ackbridge::config {

// Decimal, whatever zeros lead it.
[[nodiscard]] std::optional<int64_t> parse_integer(std::string_view text);
// `200ms`, `1.5s`, `1m30s`, `2h` or `7d`.
[[nodiscard]] std::optional<Millis> parse_duration(std::string_view text);
[[nodiscard]] std::string format_duration(Millis duration);
[[nodiscard]] std::optional<bool> parse_boolean(std::string_view text);

}  // namespace ackbridge::config
