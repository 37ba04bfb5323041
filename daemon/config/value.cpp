#include "config/value.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <cassert>

#include "config/expand.h"
#include "config/scalars.h"
#include "config/secrets.h"
#include "config/spelling.h"
#include "config/to_json.h"
#include "core/json_text.h"

namespace ackbridge::config {
namespace {

// What a value belongs to: the nearest broker, route or slot, and the keys from there.
struct Scope {
  std::string owner;
  std::string path;

  [[nodiscard]] Scope inside(std::string_view key) const {
    return {owner, path.empty() ? std::string(key) : fmt::format("{}.{}", path, key)};
  }
  [[nodiscard]] Scope entry(std::string_view noun, std::string_view name) const {
    return {fmt::format("{} {}{}{}", noun, name, owner.empty() ? "" : " of ", owner)};
  }
  [[nodiscard]] std::string label() const {
    if (path.empty()) return owner.empty() ? "the file" : owner;
    return fmt::format("`{}`{}{}", path, owner.empty() ? "" : " of ", owner);
  }
};

bool is_name(std::string_view text) {
  return !text.empty() && text.size() <= name_bytes_max && is_utf8(text) &&
         std::ranges::none_of(text, [](unsigned char byte) { return byte < 0x20 || byte == 0x7f; });
}

std::string name_rule() { return fmt::format("use 1 to {} bytes of UTF-8, on one line", name_bytes_max); }

std::vector<std::string> names_of(const Keys& keys) {
  std::vector<std::string> names;
  for (const Key& key : keys) names.emplace_back(key.name);
  return names;
}

class Checker {
 public:
  Checker(std::vector<std::string>& files, Diagnostics& diagnostics)
      : files_(files), diagnostics_(diagnostics) {}

  // `value` comes with its name and key place. `type` is the key's, or that of one of its entries.
  void check(Value& value, const Node& node, const Key& key, Type type, const Scope& scope) {
    value.label = scope.label();
    value.place = node.kind == Node::Kind::null ? value.key_place : node.place;
    value.given = true;
    value.node = &node;
    if (type == Type::section) return check_section(value, key, scope);
    if (type == Type::json || (type == Type::body && node.kind != Node::Kind::scalar)) {
      value.text = to_json(node, files_, diagnostics_);
    } else if (node.kind == Node::Kind::null) {
      // A map or list whose entries are all commented out is empty.
      if (key.required || (type != Type::named && type != Type::sections)) report_null(value);
    } else if (type == Type::named) {
      check_named(value, key, Type::section, scope);
    } else if (type == Type::named_lists) {
      check_named(value, key, Type::sections, scope);
    } else if (type == Type::texts) {
      check_texts(value, key, scope);
    } else if (type == Type::names || type == Type::sections) {
      check_list(value, key, type == Type::names, scope);
    } else {
      check_scalar(value, key, type);
    }
  }

 private:
  void report(Value& value, std::string_view problem, std::string help) {
    value.faulty = true;
    diagnostics_.push_back({value.place, fmt::format("{} {}", value.label, problem), std::move(help)});
  }

  void report_null(Value& value) {
    report(value, "has no value", "give it one or remove the key; for the text `null`, use quotes");
  }

  Value absent(const Key& key, const Place& section, const Scope& scope) {
    Value value{std::string(key.name), scope.label(), section, section};
    if (key.type == Type::section) {
      for (const Key& inner : key.keys)
        value.children.push_back(absent(inner, section, scope.inside(inner.name)));
    } else if (!key.fallback.empty()) {
      value.text = key.fallback;
      convert(value, key, key.type);
    }
    return value;
  }

  void check_section(Value& section, const Key& key, const Scope& scope) {
    for (const Key& inner : key.keys) {
      section.children.push_back(absent(inner, section.key_place, scope.inside(inner.name)));
    }
    if (section.node->kind == Node::Kind::null) return report_null(section);
    if (section.node->kind != Node::Kind::map) {
      return report(section, "must be a map of keys",
                    fmt::format("write `{}: ...` and its other keys, each with a space after the colon",
                                key.keys.front().name));
    }

    std::vector<const Node::Child*> strays;
    for (const Node::Child& child : section.node->children) {
      const auto inner = std::ranges::find(key.keys, child.key->text, &Key::name);
      if (inner == key.keys.end()) {
        strays.push_back(&child);
        continue;
      }
      Value& value = section.children[static_cast<size_t>(inner - key.keys.begin())];
      value = {.name = child.key->text, .key_place = child.key->place};
      check(value, *child.value, *inner, inner->type, scope.inside(inner->name));
    }
    for (const Node::Child* stray : strays) report_stray(section, key.keys, *stray);

    for (size_t index = 0; index < key.keys.size(); ++index) {
      const Key& inner = key.keys[index];
      Value& value = section.children[index];
      if (!inner.required || value.written()) continue;
      value.faulty = true;
      diagnostics_.push_back({section.key_place, fmt::format("{} has no `{}`", section.label, inner.name),
                              fmt::format("add it. {}", inner.meaning)});
    }
  }

  void report_stray(Value& section, const Keys& keys, const Node::Child& stray) {
    const std::string& word = stray.key->text;
    for (Value& meant : section.children) {
      if (!meant.given && is_misspelling(word.substr(0, word.find(':')), meant.name)) meant.faulty = true;
    }
    // In `{token: a,b}` or `{token:ab}`, part of a secret is read as a key without a value.
    const Place& place = stray.key->place;
    if (stray.value->kind == Node::Kind::null &&
        (word.contains(':') || mask_secrets(place.source_line(place.line)).contains('*'))) {
      diagnostics_.push_back(
          {place, fmt::format("unknown key without a value in {}", section.label),
           "put a space after a key's colon, and quotes around a value that holds a comma"});
      return;
    }
    diagnostics_.push_back(
        {place, fmt::format("unknown key `{}` in {}", printable(mask_secrets(word)), section.label),
         suggest(word, names_of(keys))});
  }

  void check_named(Value& value, const Key& key, Type entry_type, const Scope& scope) {
    if (value.node->kind != Node::Kind::map || (key.required && value.node->children.empty())) {
      return report(
          value, fmt::format("must be a map from each {}'s name to its keys", key.noun),
          fmt::format("write `NAME:` with no `-` before it, and the {}'s keys indented below", key.noun));
    }
    for (const Node::Child& child : value.node->children) {
      const std::string& name = child.key->text;
      Value& entry = value.children.emplace_back(Value{.name = name, .key_place = child.key->place});
      check(entry, *child.value, key, entry_type,
            scope.entry(key.noun, fmt::format("`{}`", printable(mask_secrets(name)))));
      if (!is_name(name)) {
        diagnostics_.push_back(
            {entry.key_place, fmt::format("this cannot name a {}", key.noun), name_rule()});
      }
    }
  }

  void check_texts(Value& value, const Key& key, const Scope& scope) {
    if (value.node->kind != Node::Kind::map) return report(value, "must be a map", "write `{NAME: TEXT}`");
    for (const Node::Child& child : value.node->children) {
      Value& entry =
          value.children.emplace_back(Value{.name = child.key->text, .key_place = child.key->place});
      check(entry, *child.value, key, Type::text, scope.inside(printable(entry.name)));
    }
  }

  void check_list(Value& list, const Key& key, bool of_names, const Scope& scope) {
    const auto add = [&](const Node& node) {
      Value& item = list.children.emplace_back(Value{.key_place = node.place});
      check(item, node, key, of_names ? Type::name : Type::section,
            of_names ? scope : scope.entry("item", std::to_string(list.children.size())));
    };
    if (list.node->kind == Node::Kind::list) {
      for (const Node::Child& child : list.node->children) add(*child.value);
    } else if (of_names) {
      add(*list.node);
    } else {
      report(list, "must be a list", "begin each item with `- `, or put them in `[...]`");
    }
  }

  void check_scalar(Value& value, const Key& key, Type type) {
    if (value.node->kind != Node::Kind::scalar) {
      const bool is_map = value.node->kind == Node::Kind::map;
      return report(value, fmt::format("must be one value, not a {}", is_map ? "map" : "list"),
                    "if it is text that begins with a bracket or holds `: `, put it in quotes");
    }
    auto text = type == Type::url ? expand_url(*value.node, files_) : expand(*value.node, files_);
    if (!text) {
      value.faulty = true;
      return diagnostics_.push_back(text.error());
    }
    value.text = std::move(*text);
    if (type == Type::text || type == Type::body) return;
    if (value.text.empty()) return report(value, "is empty", "give it a value, or remove the key");
    convert(value, key, type);
  }

  void convert(Value& value, const Key& key, Type type) {
    const auto must_be = [&](std::string_view what, std::string help) {
      report(value, fmt::format("must be {}, not {}", what, value.quoted()), std::move(help));
    };
    if (type == Type::name && !is_name(value.text)) {
      report(value, "is too long, or holds a control character", name_rule());
    } else if ((type == Type::url || type == Type::secret) && value.text.contains('\0')) {
      report(value, "holds a NUL byte", "use text, saved as UTF-8");
    } else if (type == Type::integer) {
      value.number = parse_integer(value.text).value_or(key.min - 1);
      if (value.number >= key.min && value.number <= key.max) return;
      must_be(fmt::format("a whole number from {} to {}", key.min, key.max), "write it in decimal digits");
    } else if (type == Type::boolean) {
      const auto truth = parse_boolean(value.text);
      value.number = truth.value_or(false) ? 1 : 0;
      if (!truth) must_be("a boolean", "write `true` or `false`");
    } else if (type == Type::duration) {
      const auto duration = parse_duration(value.text);
      if (!duration) {
        return must_be("a duration with a unit", "use `ms`, `s`, `m`, `h` or `d`, as in `30s` or `200ms`");
      }
      value.number = duration->count();
      if (value.number >= key.min && value.number <= key.max) return;
      must_be(
          fmt::format("from {} to {}", format_duration(Millis(key.min)), format_duration(Millis(key.max))),
          "choose a duration in that range");
    } else if (type == Type::choice) {
      const auto chosen = std::ranges::find(key.choices, value.text);
      if (chosen == key.choices.end()) {
        return report(value, fmt::format("cannot be {}", value.quoted()), suggest(value.text, key.choices));
      }
      value.number = chosen - key.choices.begin();
    }
  }

  std::vector<std::string>& files_;
  Diagnostics& diagnostics_;
};

void append_meaning(std::string& text, const Value& value) {
  const std::string own = value.number != 0 ? std::to_string(value.number) : value.text;
  text += fmt::format("{}:{} {}:{} (", value.name.size(), value.name, own.size(), own);
  for (const Value& child : value.children) append_meaning(text, child);
  text += ')';
}

}  // namespace

const Value& Value::operator[](std::string_view key) const {
  const auto found = std::ranges::find(children, key, &Value::name);
  assert(found != children.end());
  return *found;
}

std::string Value::quoted() const {
  return fmt::format("`{}`", printable(mask_secrets(node != nullptr ? node->text : text)));
}

std::string Value::fingerprint() const {
  std::string meaning;
  append_meaning(meaning, *this);
  return fmt::format("{:016x}", XXH3_64bits(meaning.data(), meaning.size()));
}

Value check_values(const Node& root, const Key& key, std::vector<std::string>& files,
                   Diagnostics& diagnostics) {
  Value file{.key_place = root.place};
  Checker(files, diagnostics).check(file, root, key, key.type, {});
  return file;
}

void refuse_keys(const Value& section, const std::vector<std::string_view>& keys, std::string_view scope,
                 Diagnostics& diagnostics) {
  for (const std::string_view key : keys) {
    if (const Value& value = section[key]; value.given) {
      diagnostics.push_back(
          {value.key_place, fmt::format("{} applies only to {}", value.label, scope), "remove it"});
    }
  }
}

}  // namespace ackbridge::config
