#include "queue/api/input.h"

#include <array>
#include <charconv>

#include "core/json_text.h"

namespace ackbridge::queue::api {
namespace {

constexpr std::array<std::string_view, 2> payload_fields{"payload", "data"};
// Bounds the index of a body at about 64 MB. A payload is one value, whatever it holds.
constexpr size_t values_max = 1'000'000;

}  // namespace

Result<Body> Body::parse(const http::Request& request) {
  std::string_view text = request.body;
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);  // Some editors begin a file with it.
  auto document =
      json::Document::parse(text, {.depth = 5, .opaque = payload_fields, .values_max = values_max});
  if (!document) return fail(Fault::rejected, "bad body: {}", document.error().message);
  if (!document->root().is_object()) return fail(Fault::rejected, "bad body: it must be a JSON object");
  return Body(std::move(*document));
}

Result<Body> Body::parse_optional(const http::Request& request) {
  static const http::Request empty{.body = "{}"};
  return parse(request.body.empty() ? empty : request);
}

const json::Value* Body::any(const json::Value& object, std::string_view name) {
  if (!object.is_object()) {
    refuse(fmt::format("expected an object, not `{}`", printable(object.text, 40)));
    return nullptr;
  }
  const json::Value* found = nullptr;
  for (const json::Value& member : object) {
    if (member.key != name) continue;
    // Taking either one would silently drop the other.
    if (found != nullptr) refuse(fmt::format("duplicate field `{}`", name));
    found = &member;
  }
  return found;
}

const json::Value* Body::present(const json::Value& object, std::string_view name) {
  const json::Value* value = any(object, name);
  return value != nullptr && !value->is_null() ? value : nullptr;
}

std::optional<std::string_view> Body::string(const json::Value& object, std::string_view name) {
  const json::Value* value = present(object, name);
  if (value == nullptr) return std::nullopt;
  const bool had_escapes = value->string.size() + 2 != value->text.size();
  if (value->is_string() && (!had_escapes || is_utf8(value->string))) return value->string;
  refuse_type(*value, value->is_string() ? "whole Unicode characters" : "a string");
  return std::nullopt;
}

std::string_view Body::required_string(const json::Value& object, std::string_view name) {
  const auto text = string(object, name);
  if (!text) refuse_missing(object, name);
  return text.value_or("");
}

std::optional<int64_t> Body::integer(const json::Value& object, std::string_view name) {
  const json::Value* value = present(object, name);
  if (value == nullptr) return std::nullopt;
  if (!value->integer()) refuse_type(*value, "a whole number");
  return value->integer();
}

std::optional<bool> Body::boolean(const json::Value& object, std::string_view name) {
  const json::Value* value = present(object, name);
  if (value == nullptr) return std::nullopt;
  if (!value->boolean().has_value()) refuse_type(*value, "true or false");
  return value->boolean();
}

const json::Value* Body::array(const json::Value& object, std::string_view name) {
  const json::Value* value = present(object, name);
  if (value == nullptr || value->is_array()) return value;
  refuse_type(*value, "an array");
  return nullptr;
}

const json::Value* Body::required_array(const json::Value& object, std::string_view name) {
  const json::Value* value = array(object, name);
  if (value == nullptr) refuse_missing(object, name);
  return value;
}

void Body::refuse(std::string_view problem) {
  if (problem_.empty()) problem_ = problem;
}

void Body::refuse_type(const json::Value& value, std::string_view expected) {
  refuse(fmt::format("`{}` must be {}, not `{}`", value.key, expected, printable(value.text, 40)));
}

void Body::refuse_missing(const json::Value& object, std::string_view name) {
  if (problem_.empty()) refuse(fmt::format("missing field `{}` in `{}`", name, printable(object.text, 60)));
}

Status Body::status() const {
  if (problem_.empty()) return {};
  return fail(Fault::rejected, "bad body: {}", problem_);
}

std::string_view Query::string(std::string_view name) const { return request_.parameter(name).value_or(""); }

std::optional<std::string_view> Query::filter(std::string_view name) const {
  return string(name).empty() ? std::nullopt : std::optional(string(name));
}

int64_t Query::integer(std::string_view name, int64_t fallback) {
  const auto text = request_.parameter(name);
  if (!text) return fallback;
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text->begin(), text->end(), number);
  if (error == std::errc() && end == text->end()) return number;
  refuse(name, "a whole number");
  return fallback;
}

int64_t Query::count(std::string_view name, int64_t fallback) {
  const int64_t number = integer(name, fallback);
  if (number >= 0) return number;
  refuse(name, "0 or more");
  return fallback;
}

bool Query::boolean(std::string_view name, bool fallback) {
  const auto text = request_.parameter(name);
  if (text == "true" || text == "false") return text == "true";
  if (text) refuse(name, "true or false");
  return fallback;
}

void Query::refuse(std::string_view name, std::string_view expected) {
  if (!problem_.empty()) return;
  problem_ = fmt::format("bad query: `{}` must be {}, not `{}`", name, expected, printable(string(name), 40));
}

Status Query::status() const {
  if (problem_.empty()) return {};
  return std::unexpected(Error{Fault::rejected, problem_});
}

}  // namespace ackbridge::queue::api
