#pragma once

#include <cstdint>
#include <cstring>
#include <string>

#include "ackbridge/scalars.hpp"

namespace ab::detail {

// Whether `text` is ASCII that JSON needs no escape for. Looks at eight bytes at a time.
inline bool is_plain_text(std::string_view text) {
  constexpr std::uint64_t each = 0x0101010101010101;
  // A byte's top bit ends up set if it is a control character, a quote, a backslash or beyond ASCII.
  const auto marks = [](std::uint64_t word) {
    return word | (word - each * ' ') | ((word ^ (each * '"')) - each) | ((word ^ (each * '\\')) - each);
  };
  std::uint64_t marked = 0;
  for (; text.size() >= sizeof marked; text.remove_prefix(sizeof marked)) {
    std::uint64_t word = 0;
    std::memcpy(&word, text.data(), sizeof word);
    marked |= marks(word);
  }
  for (const char byte : text) marked |= marks(each * static_cast<unsigned char>(byte));
  return (marked & (each * 0x80)) == 0;
}

// Where in a value something is wrong, and what. The path grows as the failure returns outwards.
class Trouble {
 public:
  bool set(std::string problem) {
    problem_ = std::move(problem);
    return false;
  }
  bool in_member(std::string_view name) {
    path_.insert(0, '.' + excerpt(name));
    member_ = name;
    return false;
  }
  bool in_item(std::size_t index) {
    path_.insert(0, '[' + std::to_string(index) + ']');
    return false;
  }

  [[nodiscard]] std::string text(std::string_view root) const {
    return std::string(root) + path_ + ": " + problem_;
  }
  [[nodiscard]] const std::string& outermost_member() const { return member_; }

 private:
  std::string path_;
  std::string member_;
  std::string problem_;
};

// Appends values to `json`. After a false, `trouble` says what JSON cannot hold.
struct JsonWriter {
  ab_call* call;
  std::string& json;
  Trouble trouble{};

  template <class T>
  bool write(const T& value) {
    if constexpr (Text<T>) {
      return write_string(value);
    } else if constexpr (Float<T>) {
      if (!std::isfinite(value)) return trouble.set("JSON has no NaN or infinity");
      char digits[32];
      json.append(digits,
                  static_cast<std::size_t>(std::to_chars(digits, std::end(digits), value).ptr - digits));
      return true;
    } else if constexpr (std::is_enum_v<T>) {
      return write_as_string(value);
    } else if constexpr (Scalar<T>) {
      return append_scalar(json, value);
    } else if constexpr (std::is_same_v<T, Json>) {
      const ab_json* parsed = call->host->parse_json(call, lend(value.text));
      return parsed != nullptr ? write_parsed(*parsed)
                               : trouble.set(std::string(view(call->host->last_error(call))));
    } else if constexpr (Optional<T>) {
      if (value) return write(*value);
      json += "null";
      return true;
    } else if constexpr (Map<T>) {
      return write_map(value);
    } else if constexpr (List<T>) {
      return write_list(value);
    } else if constexpr (Struct<T>) {
      return write_struct(value);
    } else {
      static_assert(never<T>, "JSON cannot hold this type; ab::Bytes is for a whole body or a header");
    }
  }

  bool write_parsed(const ab_json& value) {
    if (value.kind == AB_JSON_STRING) return write_string(view(value.text));
    if (value.kind != AB_JSON_ARRAY && value.kind != AB_JSON_OBJECT)
      return append_scalar(json, view(value.text));
    const bool is_object = value.kind == AB_JSON_OBJECT;
    json += is_object ? '{' : '[';
    bool is_name = is_object;
    for (const ab_json* inner = &value + 1; inner != &value + value.span; inner += inner->span) {
      write_parsed(*inner);
      json += is_name ? ':' : ',';
      is_name = is_object && !is_name;
    }
    return close(is_object ? '}' : ']');
  }

 private:
  // Every item is followed by a comma, and the last comma gives way to the bracket.
  bool close(char bracket) {
    if (json.back() == ',') json.pop_back();
    json += bracket;
    return true;
  }

  bool write_string(std::string_view text) {
    if (is_plain_text(text)) {
      json += '"';
      json += text;
      json += '"';
      return true;
    }
    const std::string_view quoted = view(call->host->quote_json(call, lend(text)));
    json += quoted;
    return !quoted.empty() || trouble.set("the string is not UTF-8");
  }

  template <Scalar T>
  bool write_as_string(const T& value) {
    std::string text;
    return append_scalar(text, value) ? write_string(text)
                                      : trouble.set("this value of the enum has no name");
  }

  template <class T>
  bool write_member(std::string_view name, const T& value) {
    if (!write_string(name)) return false;
    json += ':';
    if (!write(value)) return trouble.in_member(name);
    json += ',';
    return true;
  }

  template <class T>
  bool write_map(const T& map) {
    json += '{';
    std::string name;
    for (const auto& [key, value] : map) {
      name.clear();
      if (!append_scalar(name, key)) return trouble.set("a key of the map has no name");
      if (!write_member(name, value)) return false;
    }
    return close('}');
  }

  template <class T>
  bool write_list(const T& list) {
    json += '[';
    std::size_t index = 0;
    for (const auto& item : list) {
      if (!write<typename T::value_type>(item)) return trouble.in_item(index);
      json += ',';
      ++index;
    }
    return close(']');
  }

  template <class T>
  bool write_struct(const T& object) {
    json += '{';
    return all_fields<T>([&]<class F>(F) {
             if constexpr (Optional<typename F::Type>) {
               if (!F::of(object)) return true;
             }
             return write_member(F::name, F::of(object));
           }) &&
           close('}');
  }
};

}  // namespace ab::detail
