// The table of keys, for editors and for people.
#pragma once

#include <string>

namespace ackbridge::config {

// JSON Schema, draft 7. It knows each key by itself; what depends on other keys is left to `check`.
[[nodiscard]] std::string json_schema();

[[nodiscard]] std::string markdown_reference();

}  // namespace ackbridge::config
