#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace ackbridge::config {

// In lower case; empty if there is none.
[[nodiscard]] std::string scheme_of(std::string_view url);

// The percent-decoded parts of a database URL of any scheme, under libpq's names: `user`, `password`,
// `host`, `port`, `dbname` (the path), and each query parameter. Empty if it is malformed, or has a
// parameter that libpq does not know. There is no reason, because libpq's would quote the password.
[[nodiscard]] std::optional<std::map<std::string, std::string>> split_url(std::string_view url);

inline constexpr std::string_view url_escape_help =
    "in a user name or password, write `@` as `%40`, `/` as `%2F`, `%` as `%25` and a space as `%20`";

}  // namespace ackbridge::config
