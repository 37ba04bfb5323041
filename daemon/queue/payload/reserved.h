// The members of a payload that are not the body's own.
#pragma once

#include <string_view>

namespace ackbridge::queue::reserved {

inline constexpr std::string_view headers = "_headers";
inline constexpr std::string_view body = "_body";
inline constexpr std::string_view body_base64 = "_body_base64";

// False for nearly every text that has none of them, and much cheaper than parsing it.
inline bool may_occur_in(std::string_view json) {
  for (size_t at = json.find('_', 1); at != std::string_view::npos; at = json.find('_', at + 1)) {
    const std::string_view rest = json.substr(at);
    if (json[at - 1] != '"') continue;
    if (rest.starts_with("_b") || rest.starts_with("_h") || rest.starts_with("_\\")) return true;
  }
  return json.contains("\\u005");  // An escaped underscore.
}

}  // namespace ackbridge::queue::reserved
