#pragma once

#include <string>
#include <string_view>

namespace ackbridge::config {

// A line of YAML with `*` over whatever may be a secret, and without its comment. Columns stay as they
// are. It goes by looks, because the line may be one that does not parse, or have a misspelt key.
[[nodiscard]] std::string mask_secrets(std::string_view line, std::string_view line_above = {});

}  // namespace ackbridge::config
