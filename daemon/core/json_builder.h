// JSON for reports, where clarity matters more than speed.
#pragma once

#include <fmt/format.h>

#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "core/json_text.h"

namespace ackbridge {

// Text that is JSON already.
struct RawJson {
  std::string_view json;
  [[nodiscard]] std::string_view text() const { return json; }
};

// Bytes that are not UTF-8 are written as printable() shows them.
template <class T>
void append_json(std::string& json, const T& value) {
  if constexpr (std::is_arithmetic_v<T>) {
    json += fmt::to_string(value);
  } else if constexpr (requires { value.text(); }) {
    json += value.text();
  } else if constexpr (requires { value.has_value(); }) {
    value ? append_json(json, *value) : append_json(json, RawJson{"null"});
  } else {
    const std::string_view bytes = value;
    append_json_string(json, is_utf8(bytes) ? std::string(bytes) : printable(bytes, std::string::npos));
  }
}

class JsonObject {
 public:
  template <class T>
  JsonObject& add(std::string_view name, const T& value) {
    if (!members_.empty()) members_ += ',';
    append_json(members_, name);
    append_json(members_ += ':', value);
    return *this;
  }
  [[nodiscard]] std::string text() const { return '{' + members_ + '}'; }

 private:
  std::string members_;
};

class JsonArray {
 public:
  template <class T>
  JsonArray& add(const T& value) {
    if (!items_.empty()) items_ += ',';
    append_json(items_, value);
    return *this;
  }
  [[nodiscard]] std::string text() const { return '[' + items_ + ']'; }

 private:
  std::string items_;
};

}  // namespace ackbridge
