// `${NAME}`, `${NAME:-default}` and `${file:PATH}` in a value. `$${` is a literal `${`.
// What a reference brings in is never expanded again.
#pragma once

#include <expected>
#include <string>
#include <string_view>

#include "config/diagnostic.h"
#include "config/node.h"

namespace ackbridge::config {

[[nodiscard]] std::expected<std::string, Diagnostic> expand(const Node& scalar);

// The same, but what it brings into the user name and password of a URL cannot end them early.
[[nodiscard]] std::expected<std::string, Diagnostic> expand_url(const Node& scalar);

}  // namespace ackbridge::config
