// Numbers and durations as a config file spells them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "config/diagnostic.h"
#include "config/node.h"
#include "core/clock.h"

namespace ackbridge::config {

// Decimal, whatever zeros lead it.
[[nodiscard]] std::optional<int64_t> parse_integer(std::string_view text);
// `200ms`, `1.5s`, `1m30s`, `2h` or `7d`.
[[nodiscard]] std::optional<Millis> parse_duration(std::string_view text);
[[nodiscard]] std::string format_duration(Millis duration);
[[nodiscard]] std::optional<bool> parse_boolean(std::string_view text);

// An unquoted scalar that JSON would read as a number or a boolean is one, digit for digit. All else,
// and whatever holds a `${...}`, is a string.
[[nodiscard]] std::string to_json(const Node& node, std::vector<std::string>& files,
                                  Diagnostics& diagnostics);

}  // namespace ackbridge::config
