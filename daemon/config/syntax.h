// Says what a YAML mistake is in the user's terms; the parser's own messages speak of its tokens.
#pragma once

#include <optional>
#include <string_view>

#include "config/diagnostic.h"

namespace ackbridge::config {

// The parser gave up at `place`, saying `complaint`. All was well before `first_suspect_line`.
[[nodiscard]] Diagnostic explain_syntax_error(Place place, std::string_view complaint,
                                              int first_suspect_line);

// What is wrong with an unquoted scalar that has been through a word processor or a web page.
[[nodiscard]] std::optional<Diagnostic> find_pasted_character(std::string_view text, const Place& place);

}  // namespace ackbridge::config
