#include <fmt/ranges.h>

#include "config/keys.h"
#include "config/reference.h"
#include "core/json_builder.h"

namespace ackbridge::config {
namespace {

// `"name": value` each.
using Members = std::vector<std::string>;

template <class T>
std::string member(std::string_view name, const T& value) {
  std::string text;
  append_json(text, name);
  append_json(text += ": ", value);
  return text;
}

// One member a line, so that a change to the committed file is a short diff.
struct Block {
  Members members;

  [[nodiscard]] std::string text() const {
    std::string block = "{";
    for (const char letter : fmt::format("\n{}", fmt::join(members, ",\n"))) {
      block += letter;
      if (letter == '\n') block += "  ";
    }
    return block + "\n}";
  }
};

// YAML reads `007` and `no` as other types, which the parser takes as they are written.
constexpr RawJson any_scalar{R"(["string", "number", "boolean"])"};

// Whatever its type, a value may come from `${...}`.
Members or_reference(const JsonObject& literal) {
  const JsonObject reference = JsonObject().add("type", "string").add("pattern", R"(\$\{)");
  return {member("anyOf", JsonArray().add(literal).add(reference))};
}

Members members_of(const Key& key, Type type);

Block schema_of(const Key& key) {
  Block schema{
      {member("description", key.derived_fallback.empty()
                                 ? std::string(key.meaning)
                                 : fmt::format("{} Default: {}.", key.meaning, key.derived_fallback))}};
  if (!key.fallback.empty()) {
    const bool is_json = key.type == Type::integer || key.type == Type::boolean || key.type == Type::json;
    schema.members.push_back(is_json ? member("default", RawJson{key.fallback})
                                     : member("default", key.fallback));
  }
  for (std::string& each : members_of(key, key.type)) schema.members.push_back(std::move(each));
  return schema;
}

Members section_members(const Keys& keys, bool with_required) {
  Block properties;
  JsonArray required;
  for (const Key& key : keys) {
    properties.members.push_back(member(key.name, schema_of(key)));
    if (key.required && with_required) required.add(key.name);
  }
  return {member("type", "object"), member("additionalProperties", false), member("required", required),
          member("properties", properties)};
}

Members members_of(const Key& key, Type type) {
  switch (type) {
    case Type::name:
    case Type::secret:
    case Type::text:
      return {member("type", any_scalar)};
    case Type::url:
      return {member("type", "string")};
    case Type::names:
      return {member("type", RawJson{R"(["string", "number", "array"])"}),
              member("items", JsonObject().add("type", any_scalar))};
    case Type::integer:
      return or_reference(
          JsonObject().add("type", "integer").add("minimum", key.min).add("maximum", key.max));
    case Type::boolean:
      return or_reference(JsonObject().add("type", "boolean"));
    case Type::duration:
      return or_reference(JsonObject().add("type", "string").add("pattern", "^([0-9.]+ *(ms|s|m|h|d) *)+$"));
    case Type::choice: {
      JsonArray choices;
      for (const std::string& choice : key.choices) choices.add(choice);
      return or_reference(JsonObject().add("enum", choices));
    }
    case Type::section:
      return section_members(key.keys, true);
    case Type::named:
      return {member("type", RawJson{R"(["object", "null"])"}),
              member("additionalProperties", Block{members_of(key, Type::section)})};
    case Type::sections:
      return {member("type", RawJson{R"(["array", "null"])"}),
              member("items", Block{members_of(key, Type::section)})};
    case Type::named_lists:
      return {member("type", "object"),
              member("additionalProperties", Block{members_of(key, Type::sections)})};
    case Type::texts:
      return {member("type", "object"), member("additionalProperties", JsonObject().add("type", any_scalar))};
    case Type::json:
    case Type::body:
      return {};
  }
  std::unreachable();
}

}  // namespace

std::string json_schema() {
  Block schema{
      {member("$schema", "http://json-schema.org/draft-07/schema#"), member("title", "ackbridge config")}};
  // In a folder of files, any one of them may hold the brokers.
  for (std::string& each : section_members(file_key().keys, false)) schema.members.push_back(std::move(each));
  return schema.text() + '\n';
}

}  // namespace ackbridge::config
