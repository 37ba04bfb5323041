// jq's values, to and from JSON. The host's parser is several times as fast as jq's, and strict.
#pragma once

#include <jv.h>

#include <ackbridge/json_writer.hpp>
#include <string>
#include <string_view>
#include <utility>

namespace jq {

// Owns one reference. A function of libjq consumes its arguments, so it gets copy() or release().
class Value {
 public:
  explicit Value(jv value) : value_(value) {}
  Value(Value&& other) noexcept : value_(other.release()) {}
  ~Value() { jv_free(value_); }

  [[nodiscard]] jv copy() const { return jv_copy(value_); }
  jv release() { return std::exchange(value_, jv_null()); }
  [[nodiscard]] jv peek() const { return value_; }

  [[nodiscard]] jv_kind kind() const { return jv_get_kind(value_); }
  // Of a string.
  [[nodiscard]] std::string_view string() const {
    return {jv_string_value(value_), static_cast<std::size_t>(jv_string_length_bytes(copy()))};
  }
  // A string's content, and any other value as JSON.
  [[nodiscard]] std::string text() const;

 private:
  jv value_;
};

// Bytes that are not UTF-8 become U+FFFD.
jv make_string(std::string_view text);
jv make_value(const ab_json& json);

// False, with the writer's trouble set, if it is nested too deep.
bool write_value(ab::detail::JsonWriter& writer, const Value& value, std::size_t depth = 0);

}  // namespace jq
