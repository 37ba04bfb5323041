#pragma once

#include <optional>
#include <string_view>

namespace ackbridge {

using OptionalText = std::optional<std::string_view>;

inline OptionalText null_if_empty(std::string_view text) { return text.empty() ? OptionalText() : text; }

}  // namespace ackbridge
