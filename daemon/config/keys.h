// The table of keys. It drives the parser, and is all that a schema or a reference needs to know.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ackbridge::config {

inline constexpr size_t name_bytes_max = 255;  // What a queue can hold.

enum class Type {
  name,     // Text on one line: not empty, no control characters.
  names,    // One name, or a list of them.
  secret,   // Text that is not empty, and is never shown.
  url,      // A secret, into whose credentials references are escaped.
  integer,  // Decimal, from `min` to `max`.
  boolean,
  duration,     // With a unit; from `min` to `max` milliseconds.
  choice,       // One of `choices`.
  section,      // A map of `keys`.
  named,        // A map from names of the user's to sections of `keys`.
  sections,     // A list of sections of `keys`.
  named_lists,  // A map from names of the user's to lists of sections of `keys`.
  texts,        // A map from names of the user's to any text.
  text,         // Any text, even none.
  json,         // Any YAML, read as JSON text.
  body,         // Text as it is; any other YAML as JSON text.
};

struct Key {
  std::string_view name;
  Type type = Type::name;
  std::string_view meaning;
  bool required = false;
  std::string_view fallback;          // The default, as it would be written in the file.
  std::string_view derived_fallback;  // In words, a default that is worked out from other keys.
  int64_t min = 0;
  int64_t max = 0;
  std::vector<std::string> choices;
  std::string_view noun;  // What one entry of `named` or `named_lists` is called.
  std::vector<Key> keys;
};

using Keys = std::vector<Key>;

// The whole file, as a section.
[[nodiscard]] const Key& file_key();

}  // namespace ackbridge::config
