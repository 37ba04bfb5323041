#include "config/syntax.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace ackbridge::config {
namespace {

constexpr int suspect_lines_max = 200;

struct Suspect {
  size_t offset;
  std::string_view message;
  std::string_view help;
};

bool begins_value(std::string_view line, size_t at) {
  const size_t before = line.substr(0, at).find_last_not_of(' ');
  return before == std::string_view::npos || std::string_view("[{,").contains(line[before]) ||
         (before + 1 < at && (line[before] == ':' || line[before] == '-'));
}

size_t closing_quote(std::string_view line, size_t opening) {
  for (size_t at = opening + 1; at < line.size(); ++at) {
    if (line[at] == line[opening] && line.substr(at, 2) != "''") return at;
    if (line[at] == line[opening] || (line[opening] == '"' && line[at] == '\\')) ++at;
  }
  return std::string_view::npos;
}

// The first thing on a line that YAML reads otherwise than people mean it.
std::optional<Suspect> find_suspect(std::string_view line) {
  const size_t first = line.find_first_not_of(" \t");
  if (first == std::string_view::npos || line[first] == '#') return {};
  if (const size_t tab = line.find('\t'); tab < first) {
    return Suspect{tab, "a tab cannot indent YAML", "indent with spaces"};
  }
  if (line.starts_with("```")) return Suspect{0, "this is a Markdown fence, not YAML", "remove both fences"};
  std::vector<size_t> open_brackets;
  for (size_t at = first; at < line.size() && line.substr(at, 2) != " #"; ++at) {
    const char letter = line[at];
    if ((letter == '"' || letter == '\'') && begins_value(line, at)) {
      const size_t end = closing_quote(line, at);
      if (end == std::string_view::npos)
        return Suspect{at, "this quote is never closed", "add the closing quote"};
      at = end;
    } else if (line.substr(at, 2) == "${" && !open_brackets.empty()) {
      return Suspect{at, "`${...}` needs quotes inside `{...}` or `[...]`", "put the whole value in quotes"};
    } else if ((letter == '{' || letter == '[') && begins_value(line, at)) {
      open_brackets.push_back(at);
    } else if ((letter == '}' || letter == ']') && !open_brackets.empty()) {
      const size_t next = line.find_first_not_of(' ', at + 1);
      if (next != std::string_view::npos && !std::string_view(",]}#").contains(line[next])) {
        return Suspect{open_brackets.back(), "a value that begins with a bracket is read as a map or a list",
                       "put the whole value in quotes, as in `stream: \"{orders}:in\"`"};
      }
      open_brackets.pop_back();
    }
  }
  return {};
}

}  // namespace

Diagnostic explain_syntax_error(Place place, std::string_view complaint, int first_suspect_line) {
  const int last = std::min(place.line, first_suspect_line + suspect_lines_max);
  for (int number = first_suspect_line; number <= last; ++number) {
    const std::string_view line = place.source_line(number);
    Place here = place;
    here.line = number;
    here.column = 1;
    if (const auto suspect = find_suspect(line)) {
      here.column = static_cast<int>(suspect->offset) + 1;
      return {here, std::string(suspect->message), std::string(suspect->help)};
    }
    if (auto pasted = find_pasted_character(line.substr(0, line.find_first_of("#\"'")), here)) return *pasted;
  }
  if (complaint.contains("flow")) {
    if (place.source_line(place.line).empty()) place = {place.file, first_suspect_line, 1, 1, place.text};
    return {place, "a `{` or `[` is not closed here",
            "add the closing bracket or a missing comma, and put quotes around a value that holds any of "
            "`,?[]{}`"};
  }
  if (complaint.contains("escape")) {
    return {place, "unknown escape in double quotes", "write `\\\\` for a backslash, or use single quotes"};
  }
  if (complaint.contains("anchor")) {
    return {place, "this alias names no anchor above it",
            "define it first with `&name`, or put quotes around a value that begins with `*` or `&`"};
  }
  // What follows a colon in a complaint is text from the file.
  return {place, fmt::format("this is not valid YAML ({})", complaint.substr(0, complaint.find(':'))),
          "line the key up with its neighbours, put `: ` after each key, and put quotes around a value that "
          "holds `: ` or begins with punctuation"};
}

std::optional<Diagnostic> find_pasted_character(std::string_view text, const Place& place) {
  constexpr std::array<std::string_view, 4> curly_quotes = {"\u2018", "\u2019", "\u201c", "\u201d"};
  constexpr std::array<std::string_view, 6> invisible = {"\u00a0", "\u200b", "\u202f",
                                                         "\u2060", "\u3000", "\ufeff"};
  if (std::ranges::any_of(curly_quotes, [&](std::string_view quote) { return text.starts_with(quote); })) {
    return Diagnostic{place, "curly quotes are not quotes in YAML", "use straight quotes: \" or '"};
  }
  if (std::ranges::any_of(invisible, [&](std::string_view space) { return text.contains(space); })) {
    return Diagnostic{place, "there is a no-break or zero-width space here",
                      "type it again with ordinary spaces, or put the value in quotes if it is meant"};
  }
  return {};
}

}  // namespace ackbridge::config
