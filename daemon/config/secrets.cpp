#include "config/secrets.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "config/spelling.h"

namespace ackbridge::config {
namespace {

bool is_word_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '-';
}

bool names_secret(std::string_view word) {
  constexpr std::array<std::string_view, 10> parts = {"pass", "pwd",  "token",  "secret", "credential",
                                                      "_key", "-key", "apikey", "bearer", "auth"};
  const std::string name = lower_case(word);
  return std::ranges::any_of(parts, [&](std::string_view part) { return name.contains(part); }) ||
         is_misspelling(name, "token") || is_misspelling(name, "password");
}

// `${NAME}` stays readable: it holds no secret, and may be what the diagnostic is about.
void mask(std::string& line, size_t from, size_t to) {
  for (size_t at = from; at < to; ++at) {
    if (line.compare(at, 2, "${") == 0) {
      size_t end = at + 2;
      while (end < to && is_word_letter(line[end])) ++end;
      if (end < to && line[end] == '}') {
        at = end;
        continue;
      }
    }
    line[at] = '*';
  }
}

// Where a value may end cannot be told on a broken line, so all that follows a secret's name goes.
void mask_named_secret(std::string& line) {
  for (size_t at = 0; at < line.size(); ++at) {
    const size_t from = at;
    while (at < line.size() && is_word_letter(line[at])) ++at;
    if (at == from) continue;
    const size_t value = line.find_first_not_of("\"' \t:=", at);
    if (value == std::string_view::npos) return;
    const std::string_view gap = std::string_view(line).substr(at, value - at);
    const bool begins_line = line.find_first_not_of(" \t") == from;
    const bool is_key = gap.find_first_of(":=") != std::string_view::npos || (begins_line && !gap.empty());
    if (is_key && names_secret(std::string_view(line).substr(from, at - from))) {
      return mask(line, value, line.size());
    }
  }
}

// In `redis://user:password`, cut off before its host, the password stands where a port would.
void mask_false_port(std::string& line) {
  const size_t colon = line.find(':', std::min(line.find("://"), line.size()) + 1);
  const size_t end = std::min(line.find_first_of("/ \"',}]", line.find("://") + 3), line.size());
  if (colon < end && line.find_first_not_of("0123456789", colon + 1) < end) mask(line, colon + 1, end);
}

// A password may hold any character, `@` too, and its URL may lack the scheme.
void mask_url_credentials(std::string& line) {
  const size_t to = line.rfind('@');
  if (to == std::string_view::npos) return mask_false_port(line);
  const size_t colon = line.find(':');
  if (const size_t scheme = line.find("://"); scheme < to) return mask(line, scheme + 3, to);
  if (colon < to) mask(line, std::min(line.find_first_not_of(' ', colon + 1), to), to);
}

}  // namespace

std::string mask_secrets(std::string_view line, std::string_view line_above) {
  // A line without a key continues the value above it.
  const std::string above = line.contains(": ") || line.ends_with(':') ? "" : std::string(line_above) + ' ';
  std::string masked = above + std::string(line);
  mask_url_credentials(masked);
  mask_named_secret(masked);
  masked.erase(0, above.size());
  return masked.substr(0, masked.find(" #"));
}

}  // namespace ackbridge::config
