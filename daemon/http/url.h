#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "http/message.h"

namespace ackbridge::http {

// Any bytes as one path segment or query value.
[[nodiscard]] std::string percent_encode(std::string_view bytes);
// A % that starts no escape stays as it is.
[[nodiscard]] std::string percent_decode(std::string_view text);

// The decoded parts of a request's target, such as /a/b?c=d.
[[nodiscard]] std::vector<std::string> path_of(std::string_view target);
[[nodiscard]] Pairs query_of(std::string_view target);

}  // namespace ackbridge::http
