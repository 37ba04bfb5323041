#pragma once

#include <string_view>

#include "core/message.h"
#include "core/policy.h"
#include "core/result.h"

namespace ackbridge::route {

// The first of that name, whatever its case; or null.
[[nodiscard]] const Field* find_header(std::span<const Field> headers, std::string_view name);

// The text at `path`: a header's value, a JSON string's content, or a number or bool as written.
// The view points into the message or the arena. Any thread.
Result<std::string_view> select(const Path& path, const Message& message, Arena& arena);

}  // namespace ackbridge::route
