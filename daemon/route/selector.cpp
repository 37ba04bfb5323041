#include "route/selector.h"

#include <simdjson.h>
#include <strings.h>

#include <charconv>

namespace ackbridge::route {
namespace {

namespace json = simdjson::ondemand;

Result<std::string_view> select_header(const Path& path, const Message& message) {
  if (const Field* header = find_header(message.headers, path.steps.front())) return header->value;
  return fail(Fault::rejected, "`{}` is missing", path.text);
}

simdjson::simdjson_result<json::value> step_into(json::value parent, std::string_view step) {
  json::json_type type{};
  if (const auto error = parent.type().get(type)) return error;
  if (type == json::json_type::array) {
    size_t index = 0;
    const auto [end, error] = std::from_chars(step.begin(), step.end(), index);
    if (error != std::errc{} || end != step.end()) return simdjson::NO_SUCH_FIELD;
    return parent.at(index);
  }
  if (type != json::json_type::object) return simdjson::NO_SUCH_FIELD;
  // Not find_field(), which compares names without unescaping them.
  for (auto member : parent.get_object()) {
    std::string_view name;
    if (const auto error = member.unescaped_key().get(name)) return error;
    if (name == step) return member.value();
  }
  return simdjson::NO_SUCH_FIELD;
}

Result<std::string_view> select_in_body(const Path& path, std::string_view body, Arena& arena) {
  thread_local json::parser parser;
  thread_local std::string padded;
  padded.reserve(body.size() + simdjson::SIMDJSON_PADDING);
  padded.assign(body);

  json::document document;
  json::value value;
  json::json_type type{};
  auto error = parser.iterate(padded.data(), padded.size(), padded.capacity()).get(document);
  if (!error) error = document.get_value().get(value);
  for (const std::string& step : path.steps) {
    if (!error) error = step_into(value, step).get(value);
  }
  if (!error) error = value.type().get(type);
  if (error == simdjson::NO_SUCH_FIELD || error == simdjson::INDEX_OUT_OF_BOUNDS ||
      (!error && type == json::json_type::null)) {
    return fail(Fault::rejected, "`{}` is missing", path.text);
  }

  std::string_view text;
  if (!error && type == json::json_type::string) {
    error = value.get_string().get(text);
  } else if (!error && (type == json::json_type::number || type == json::json_type::boolean)) {
    text = value.raw_json_token();
    text = text.substr(0, text.find_first_of(" \t\r\n"));
  } else if (!error) {
    return fail(Fault::rejected, "`{}` is not a string, a number or a bool", path.text);
  }
  if (error)
    return fail(Fault::rejected, "`{}` cannot be read: the body is not a JSON object or array", path.text);
  return arena.copy(text);
}

}  // namespace

const Field* find_header(std::span<const Field> headers, std::string_view name) {
  for (const Field& header : headers) {
    if (header.name.size() == name.size() && strncasecmp(header.name.begin(), name.begin(), name.size()) == 0)
      return &header;
  }
  return nullptr;
}

Result<std::string_view> select(const Path& path, const Message& message, Arena& arena) {
  return path.in_header ? select_header(path, message) : select_in_body(path, message.body, arena);
}

}  // namespace ackbridge::route
