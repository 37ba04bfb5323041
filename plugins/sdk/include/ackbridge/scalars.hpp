// Scalars as text: in headers, in the fields of a plain entry, and as the keys of a JSON object.
#pragma once

// Wide enough for an enum of HTTP statuses.
#ifndef MAGIC_ENUM_RANGE_MAX
#define MAGIC_ENUM_RANGE_MAX 639
#endif

#include <charconv>
#include <cmath>
#include <cstdlib>
#include <magic_enum/magic_enum.hpp>
#include <string>
#include <string_view>

#include "ackbridge/reflect.hpp"

namespace ab::detail {

template <Scalar T>
std::string scalar_name() {
  if constexpr (Text<T>) {
    return "string";
  } else if constexpr (std::is_same_v<T, bool>) {
    return "bool";
  } else if constexpr (std::is_enum_v<T>) {
    std::string names;
    for (const std::string_view name : magic_enum::enum_names<T>()) (names += '|') += name;
    return "enum(" + names.erase(0, 1) + ')';
  } else {
    return (Float<T> ? "f" : std::is_signed_v<T> ? "i" : "u") + std::to_string(sizeof(T) * 8);
  }
}

// All of `text` must be the value: nothing is trimmed.
template <Scalar T>
bool parse_scalar(std::string_view text, T& value) {
  if constexpr (Text<T>) {
    value = text;
    return true;
  } else if constexpr (std::is_same_v<T, bool>) {
    value = text == "true";
    return value || text == "false";
  } else if constexpr (std::is_enum_v<T>) {
    const std::optional<T> named = magic_enum::enum_cast<T>(text);
    value = named.value_or(value);
    return named.has_value();
  } else {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    const char* const first = text.data();  // NOLINT(bugprone-suspicious-stringview-data-usage)
    const auto [end, error] = std::from_chars(first, first + text.size(), value);
    if (end != first + text.size() || text.ends_with(')')) return false;  // As in `nan(1)`.
    if constexpr (Float<T>) {
      if (error == std::errc::result_out_of_range) {
        value = static_cast<T>(std::strtod(std::string(text).c_str(), nullptr));  // Infinity or zero.
        return true;
      }
    }
    return error == std::errc();
  }
}

// False if the value has no text.
template <Scalar T>
bool append_scalar(std::string& text, const T& value) {
  if constexpr (Text<T>) {
    text += value;
  } else if constexpr (std::is_same_v<T, bool>) {
    text += value ? "true" : "false";
  } else if constexpr (std::is_enum_v<T>) {
    const std::string_view name = magic_enum::enum_name(value);
    text += name;
    return !name.empty();
  } else if constexpr (Integer<T>) {
    char digits[48];
    text.append(digits,
                static_cast<std::size_t>(std::to_chars(digits, std::end(digits), value).ptr - digits));
  } else if (std::isnan(value)) {
    text += "NaN";
  } else {
    char digits[400];  // The least double has 324 places.
    const char* const end = std::to_chars(digits, std::end(digits), value, std::chars_format::fixed).ptr;
    text.append(digits, static_cast<std::size_t>(end - digits));
  }
  return true;
}

// A value within an error message.
inline std::string excerpt(std::string_view text) {
  constexpr std::size_t size_max = 80;
  if (text.size() <= size_max) return std::string(text);
  std::size_t size = size_max;
  while (size > 0 && (static_cast<unsigned char>(text[size]) & 0xc0) == 0x80) --size;
  return std::string(text.substr(0, size)) + "...";
}

}  // namespace ab::detail
