#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/place.h"

namespace ackbridge::config {

// One mistake in a config file. Neither text holds a secret.
struct Diagnostic {
  Place place;
  std::string message;
  std::string help;  // The remedy.
};

using Diagnostics = std::vector<Diagnostic>;

// `file:line:column: error: message`, the source line with its secrets masked, a caret and the help.
// Ends in a newline.
[[nodiscard]] std::string render(const Diagnostic& diagnostic);
// Each of them, with an empty line between.
[[nodiscard]] std::string render(std::span<const Diagnostic> diagnostics);

// Help for an unknown `word`: "did you mean `x`?" if one of `known` is near it, else a list of them.
// Empty if none is known.
[[nodiscard]] std::string suggest(std::string_view word, std::span<const std::string> known);

}  // namespace ackbridge::config
