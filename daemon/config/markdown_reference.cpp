#include <fmt/format.h>
#include <fmt/ranges.h>

#include <deque>

#include "config/keys.h"
#include "config/reference.h"
#include "config/scalars.h"

namespace ackbridge::config {
namespace {

// The keys of one broker, route or the like.
struct KeyTable {
  std::string path;
  const Keys* keys;
};

std::string value_in_words(const Key& key) {
  switch (key.type) {
    case Type::name:
      return "name";
    case Type::names:
      return "name, or a list";
    case Type::secret:
      return "secret";
    case Type::url:
      return "URL";
    case Type::integer:
      return fmt::format("{} to {}", key.min, key.max);
    case Type::boolean:
      return "`true`, `false`";
    case Type::duration:
      return fmt::format("`{}` to `{}`", format_duration(Millis(key.min)), format_duration(Millis(key.max)));
    case Type::choice:
      return fmt::format("`{}`", fmt::join(key.choices, "`, `"));
    case Type::section:
    case Type::named:
    case Type::texts:
      return "map";
    case Type::sections:
      return "list";
    case Type::named_lists:
      return "map of lists";
    case Type::text:
      return "text";
    case Type::json:
    case Type::body:
      return "any YAML";
  }
  std::unreachable();
}

std::string default_in_words(const Key& key) {
  if (key.required) return "required";
  return key.fallback.empty() ? std::string(key.derived_fallback) : fmt::format("`{}`", key.fallback);
}

void append_rows(std::string& text, const KeyTable& table, const std::string& prefix, const Keys& keys,
                 std::deque<KeyTable>& inner_tables) {
  for (const Key& key : keys) {
    const std::string name = prefix + std::string(key.name);
    text += fmt::format("| `{}` | {} | {} | {} |\n", name, value_in_words(key), default_in_words(key),
                        key.meaning);
    if (key.type == Type::section) {
      append_rows(text, table, name + '.', key.keys, inner_tables);
    } else if (!key.keys.empty()) {
      inner_tables.push_back({fmt::format("{}{}{}{}{}", table.path, table.path.empty() ? "" : ".", name,
                                          key.noun.empty() ? "" : fmt::format(".<{}>", key.noun),
                                          key.type == Type::named ? "" : "[]"),
                              &key.keys});
    }
  }
}

void append_table(std::string& text, const KeyTable& table) {
  text += fmt::format("\n## {}\n\n| Key | Value | Default | Meaning |\n|---|---|---|---|\n",
                      table.path.empty() ? "The file" : fmt::format("`{}`", table.path));
  std::deque<KeyTable> inner_tables;
  append_rows(text, table, "", *table.keys, inner_tables);
  for (const KeyTable& inner : inner_tables) append_table(text, inner);
}

}  // namespace

std::string markdown_reference() {
  std::string text =
      "# Config reference\n\n"
      "Every key, from the parser's own table: `ackbridge schema --markdown` prints this page.\n"
      "[Configuration](config.md) explains the values. A key is required only where its map is present.\n";
  append_table(text, {"", &file_key().keys});
  return text;
}

}  // namespace ackbridge::config
