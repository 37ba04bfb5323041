#pragma once

#include <string>
#include <vector>

#include "config/diagnostic.h"
#include "config/node.h"

namespace ackbridge::config {

// An unquoted scalar that JSON would read as a number or a boolean is one, digit for digit. All else,
// and whatever holds a `${...}`, is a string.
[[nodiscard]] std::string to_json(const Node& node, std::vector<std::string>& files,
                                  Diagnostics& diagnostics);

}  // namespace ackbridge::config
