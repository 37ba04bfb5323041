#include "value.h"

#include <algorithm>
#include <cfloat>

namespace jq {
namespace {

using ab::detail::JsonWriter;
using ab::detail::view;

constexpr std::size_t depth_max = 512;  // What the next handler can read.
constexpr std::size_t exact_digits_max = 15;

// A literal keeps every digit while the program leaves it alone, but costs an allocation.
jv make_number(std::string_view text) {
  std::int64_t whole = 0;
  if (text.size() <= exact_digits_max && text != "-0" && ab::detail::parse_scalar(text, whole)) {
    return jv_number(static_cast<double>(whole));
  }
  return jv_number_with_literal(std::string(text).c_str());
}

// As jq itself writes it.
void write_number(JsonWriter& writer, jv number) {
  if (const char* literal = jv_number_get_literal(number)) {
    writer.json += literal;
    return;
  }
  const double value = jv_number_value(number);
  constexpr double whole_max = 1e17;
  if (std::isnan(value)) {
    writer.json += "null";
  } else if (value != 0 && std::abs(value) < whole_max && value == std::trunc(value)) {
    writer.write(static_cast<std::int64_t>(value));
  } else {
    writer.write(std::clamp(value, -DBL_MAX, DBL_MAX));
  }
}

bool write_array(JsonWriter& writer, const Value& array, std::size_t depth) {
  writer.json += '[';
  for (int index = 0, count = jv_array_length(array.copy()); index < count; ++index) {
    if (index > 0) writer.json += ',';
    if (!write_value(writer, Value(jv_array_get(array.copy(), index)), depth)) return false;
  }
  writer.json += ']';
  return true;
}

bool write_object(JsonWriter& writer, jv object, std::size_t depth) {
  writer.json += '{';
  const int first = jv_object_iter(object);
  for (int at = first; jv_object_iter_valid(object, at) != 0; at = jv_object_iter_next(object, at)) {
    if (at != first) writer.json += ',';
    if (!writer.write(Value(jv_object_iter_key(object, at)).string())) return false;
    writer.json += ':';
    if (!write_value(writer, Value(jv_object_iter_value(object, at)), depth)) return false;
  }
  writer.json += '}';
  return true;
}

}  // namespace

std::string Value::text() const {
  return std::string(kind() == JV_KIND_STRING ? string() : Value(jv_dump_string(copy(), 0)).string());
}

jv make_string(std::string_view text) {
  return jv_string_sized(text.empty() ? "" : &text.front(), static_cast<int>(text.size()));
}

jv make_value(const ab_json& json) {
  const ab_json* const end = &json + json.span;
  switch (json.kind) {
    case AB_JSON_BOOL:
      return jv_bool(static_cast<int>(view(json.text) == "true"));
    case AB_JSON_NUMBER:
      return make_number(view(json.text));
    case AB_JSON_STRING:
      return make_string(view(json.text));
    case AB_JSON_ARRAY: {
      jv array = jv_array_sized(0);
      for (const ab_json* item = &json + 1; item != end; item += item->span)
        array = jv_array_append(array, make_value(*item));
      return array;
    }
    case AB_JSON_OBJECT: {
      jv object = jv_object();
      for (const ab_json* name = &json + 1; name != end; name += 1 + name[1].span)
        object = jv_object_set(object, make_value(*name), make_value(name[1]));
      return object;
    }
    default:
      return jv_null();
  }
}

bool write_value(JsonWriter& writer, const Value& value, std::size_t depth) {
  const jv_kind kind = value.kind();
  if (kind == JV_KIND_STRING) return writer.write(value.string());
  if (kind == JV_KIND_ARRAY || kind == JV_KIND_OBJECT) {
    if (depth == depth_max)
      return writer.trouble.set("nested more than " + std::to_string(depth_max) + " deep");
    return kind == JV_KIND_ARRAY ? write_array(writer, value, depth + 1)
                                 : write_object(writer, value.peek(), depth + 1);
  }
  if (kind == JV_KIND_NUMBER) {
    write_number(writer, value.peek());
  } else {
    writer.json += kind == JV_KIND_NULL ? "null" : kind == JV_KIND_TRUE ? "true" : "false";
  }
  return true;
}

}  // namespace jq
