// `${NAME}`, `${NAME:-default}` and `${file:PATH}` in a value. `$${` is a literal `${`.
// What a reference brings in is never expanded again.
#pragma once

#include <expected>
#include <string>
#include <vector>

#include "config/diagnostic.h"
#include "config/node.h"

namespace ackbridge::config {

// Adds each file that it reads to `files`.
[[nodiscard]] std::expected<std::string, Diagnostic> expand(const Node& scalar,
                                                            std::vector<std::string>& files);

// The same, but what it brings into the user name and password of a URL cannot end them early.
[[nodiscard]] std::expected<std::string, Diagnostic> expand_url(const Node& scalar,
                                                                std::vector<std::string>& files);

}  // namespace ackbridge::config
