#include "config/diagnostic.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "config/secrets.h"
#include "config/spelling.h"
#include "core/json_text.h"

namespace ackbridge::config {
namespace {

constexpr size_t excerpt_margin = 80;
constexpr size_t listed_max = 20;

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

size_t count_characters(std::string_view text) {
  return text.size() - static_cast<size_t>(std::ranges::count_if(text, continues_character));
}

std::string excerpt(const Place& place) {
  std::string line = mask_secrets(place.source_line(place.line), place.source_line(place.line - 1));
  std::ranges::replace(line, '\t', ' ');
  if (line.empty()) return {};

  const auto boundary = [&](size_t at) {
    while (at < line.size() && continues_character(line[at])) ++at;
    return std::min(at, line.size());
  };
  const auto shown = [&](size_t from, size_t to) {
    return printable(std::string_view(line).substr(from, to - from), std::string::npos);
  };
  const size_t from = boundary(static_cast<size_t>(std::max(place.column, 1)) - 1);
  const size_t to = boundary(from + std::min(static_cast<size_t>(place.width), excerpt_margin));
  const size_t first = boundary(from - std::min(from, excerpt_margin));
  const size_t last = boundary(to + excerpt_margin);
  const std::string before = (first > 0 ? "..." : "") + shown(first, from);
  const std::string marked = shown(from, to);
  const std::string after = shown(to, last) + (last < line.size() ? "..." : "");
  const std::string number = std::to_string(place.line);
  return fmt::format(" {} | {}{}{}\n {} | {}{}\n", number, before, marked, after,
                     std::string(number.size(), ' '), std::string(count_characters(before), ' '),
                     std::string(std::max<size_t>(count_characters(marked), 1), '^'));
}

}  // namespace

std::string render(const Diagnostic& diagnostic) {
  const Place& place = diagnostic.place;
  std::string text = place.file;
  if (place.line > 0) text += fmt::format(":{}:{}", place.line, place.column);
  text += fmt::format("{}error: {}\n{}", text.empty() ? "" : ": ", diagnostic.message, excerpt(place));
  if (!diagnostic.help.empty()) text += fmt::format("help: {}\n", diagnostic.help);
  return text;
}

std::string render(std::span<const Diagnostic> diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += (text.empty() ? "" : "\n") + render(diagnostic);
  return text;
}

std::string suggest(std::string_view word, std::span<const std::string> known) {
  if (known.empty()) return {};
  const auto nearest = std::ranges::min_element(
      known, {}, [&](const std::string& candidate) { return spelling_distance(word, candidate); });
  if (is_misspelling(word, *nearest)) return fmt::format("did you mean `{}`?", *nearest);
  return fmt::format("use {}`{}`{}", known.size() > 1 ? "one of " : "",
                     fmt::join(known | std::views::take(listed_max), "`, `"),
                     known.size() > listed_max ? ", ..." : "");
}

}  // namespace ackbridge::config
