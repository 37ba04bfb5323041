#include "config/expand.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <vector>

#include "config/files.h"
#include "core/json_text.h"

namespace ackbridge::config {
namespace {

constexpr size_t included_bytes_max = size_t{1} << 20;
constexpr int nesting_max = 8;

struct Piece {
  std::string text;
  bool brought_in = false;
};
using Pieces = std::vector<Piece>;

std::string join(const Pieces& pieces) {
  std::string text;
  for (const Piece& piece : pieces) text += piece.text;
  return text;
}

// The `}` that closes the reference at the start of `text`.
size_t end_of_reference(std::string_view text) {
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '{') ++depth;
    if (text[at] == '}' && --depth == 0) return at;
  }
  return std::string_view::npos;
}

bool is_variable_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  });
}

class Expander {
 public:
  Expander(const Place& place, std::vector<std::string>& files) : place_(place), files_(files) {}

  std::expected<Pieces, Diagnostic> split(std::string_view text, int nesting = 0) const {
    Pieces pieces;
    for (size_t start = text.find("${"); start != std::string_view::npos; start = text.find("${")) {
      if (start > 0 && text[start - 1] == '$') {
        pieces.push_back({std::string(text.substr(0, start)) + '{'});
        text.remove_prefix(start + 2);
        continue;
      }
      pieces.push_back({std::string(text.substr(0, start))});
      text.remove_prefix(start);
      const size_t end = end_of_reference(text);
      if (end == std::string_view::npos || nesting == nesting_max) return malformed();
      VALUE_OR_RETURN(value, resolve(text.substr(2, end - 2), nesting + 1));
      pieces.push_back({std::move(value), true});
      text.remove_prefix(end + 1);
    }
    pieces.push_back({std::string(text)});
    return pieces;
  }

 private:
  [[nodiscard]] std::unexpected<Diagnostic> malformed() const {
    return std::unexpected(
        Diagnostic{place_, "this `${` begins no reference",
                   "write `${NAME}`, `${NAME:-default}` or `${file:PATH}`; for a literal `${`, write `$${`"});
  }

  std::expected<std::string, Diagnostic> resolve(std::string_view reference, int nesting) const {
    if (reference.starts_with("file:")) return read(reference.substr(5), nesting);
    const size_t separator = reference.find(":-");
    const std::string name(reference.substr(0, separator));
    if (!is_variable_name(name)) return malformed();
    const char* value = std::getenv(name.c_str());
    if (separator != std::string_view::npos && (value == nullptr || *value == '\0')) {
      return split(reference.substr(separator + 2), nesting).transform(join);
    }
    if (value != nullptr) return value;
    return std::unexpected(Diagnostic{place_, fmt::format("the environment variable `{}` is not set", name),
                                      fmt::format("set it, or give a default: `${{{}:-default}}`", name)});
  }

  std::expected<std::string, Diagnostic> read(std::string_view path, int nesting) const {
    VALUE_OR_RETURN(pieces, split(path, nesting));
    auto text = read_file(files_.emplace_back(beside(place_.file, join(pieces))), included_bytes_max);
    if (!text) {
      return std::unexpected(
          Diagnostic{place_, fmt::format("cannot read `{}`: {}", printable(path), text.error().message),
                     "check the path; a relative one starts at the config file's folder"});
    }
    // What editors and `echo` add is no part of a secret.
    if (text->starts_with("\ufeff")) text->erase(0, 3);
    return text->substr(0, text->find_last_not_of("\r\n") + 1);
  }

  const Place& place_;
  std::vector<std::string>& files_;
};

// A `%` with two hexadecimal digits stays, so that a password that is already escaped works too.
std::string escape_credentials(std::string_view text, bool in_password) {
  const auto is_hex = [&](size_t at) {
    return at < text.size() && std::isxdigit(static_cast<unsigned char>(text[at])) != 0;
  };
  std::string escaped;
  for (size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    const bool stays = std::isalnum(byte) != 0 || (byte == ':' && !std::exchange(in_password, true)) ||
                       (byte == '%' && is_hex(at + 1) && is_hex(at + 2));
    escaped += stays ? std::string(1, text[at]) : fmt::format("%{:02X}", byte);
  }
  return escaped;
}

}  // namespace

std::expected<std::string, Diagnostic> expand(const Node& scalar, std::vector<std::string>& files) {
  return Expander(scalar.place, files).split(scalar.text).transform(join);
}

std::expected<std::string, Diagnostic> expand_url(const Node& scalar, std::vector<std::string>& files) {
  VALUE_OR_RETURN(pieces, Expander(scalar.place, files).split(scalar.text));
  const auto credentials_end = std::ranges::find_if(
      pieces, [](const Piece& piece) { return !piece.brought_in && piece.text.contains('@'); });
  std::string url;
  for (auto piece = pieces.begin(); piece != pieces.end(); ++piece) {
    const size_t scheme_end = url.find("://");
    const bool in_credentials =
        scheme_end != std::string_view::npos && credentials_end != pieces.end() && piece < credentials_end;
    url += piece->brought_in && in_credentials
               ? escape_credentials(piece->text, url.find(':', scheme_end + 1) != std::string_view::npos)
               : piece->text;
  }
  return url;
}

}  // namespace ackbridge::config
