// Typed access to a request. A reader returns the fallback for a bad value and remembers the first
// mistake, so that a handler reads everything and then asks once.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "http/message.h"
#include "json/document.h"

namespace ackbridge::queue::api {

// A JSON object as a request's body. `null` in a field means that it is absent.
class Body {
 public:
  static Result<Body> parse(const http::Request& request);
  // No body reads as {}.
  static Result<Body> parse_optional(const http::Request& request);

  [[nodiscard]] const json::Value& root() const { return document_.root(); }

  // As it was sent, even if that is `null`. Null if it is missing.
  const json::Value* any(const json::Value& object, std::string_view name);
  std::optional<std::string_view> string(const json::Value& object, std::string_view name);
  std::string_view required_string(const json::Value& object, std::string_view name);
  std::optional<int64_t> integer(const json::Value& object, std::string_view name);
  std::optional<bool> boolean(const json::Value& object, std::string_view name);
  // Null if it is absent or no array.
  const json::Value* array(const json::Value& object, std::string_view name);
  const json::Value* required_array(const json::Value& object, std::string_view name);

  void refuse(std::string_view problem);
  void refuse_type(const json::Value& value, std::string_view expected);
  void refuse_missing(const json::Value& object, std::string_view name);
  [[nodiscard]] Status status() const;

 private:
  explicit Body(json::Document document) : document_(std::move(document)) {}

  const json::Value* present(const json::Value& object, std::string_view name);

  json::Document document_;
  std::string problem_;
};

class Query {
 public:
  explicit Query(const http::Request& request) : request_(request) {}

  [[nodiscard]] std::string_view string(std::string_view name) const;  // Empty if it is absent.
  [[nodiscard]] std::optional<std::string_view> filter(std::string_view name) const;  // Never empty.
  int64_t integer(std::string_view name, int64_t fallback);
  int64_t count(std::string_view name, int64_t fallback);  // Not negative.
  bool boolean(std::string_view name, bool fallback);

  [[nodiscard]] Status status() const;

 private:
  void refuse(std::string_view name, std::string_view expected);

  const http::Request& request_;
  std::string problem_;
};

}  // namespace ackbridge::queue::api
