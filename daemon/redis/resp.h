// Redis's protocol: commands as bytes, and replies as views.
#pragma once

#include <charconv>
#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace ackbridge::redis {

inline void append_length(std::string& bytes, char kind, size_t length) {
  char text[24] = {kind};
  char* end = std::to_chars(text + 1, text + 21, length).ptr;
  *end++ = '\r';
  *end++ = '\n';
  bytes.append(text, end - text);
}

// One argument, made of the given pieces.
void append_argument(std::string& bytes, const auto&... pieces) {
  append_length(bytes, '$', (std::string_view(pieces).size() + ...));
  (bytes.append(pieces), ...);
  bytes.append("\r\n", 2);
}

// A command, or part of one.
class Command {
 public:
  Command() = default;
  explicit Command(std::string_view name, const auto&... arguments) { add(name, arguments...); }

  Command& add(const auto&... arguments) {
    (add_one(arguments), ...);
    return *this;
  }

  [[nodiscard]] size_t size() const { return count_; }
  [[nodiscard]] std::string_view arguments() const { return arguments_; }

  [[nodiscard]] std::string bytes() const {
    std::string bytes;
    append_length(bytes, '*', count_);
    return bytes += arguments_;
  }

 private:
  void add_one(std::string_view argument) {
    append_argument(arguments_, argument);
    ++count_;
  }
  void add_one(std::integral auto number) { add_one(std::to_string(number)); }
  void add_one(const Command& part) {
    arguments_ += part.arguments_;
    count_ += part.count_;
  }

  std::string arguments_;
  size_t count_ = 0;
};

// Points into the arena that it was read into. Asking for what it is not gives an empty answer.
class Reply {
 public:
  enum class Type : uint8_t { nil, text, error, integer, array };

  Reply() = default;
  Reply(Type type, const void* data, int64_t number) : type_(type), data_(data), number_(number) {}

  [[nodiscard]] bool is(Type type) const { return type_ == type; }
  [[nodiscard]] int64_t integer() const { return is(Type::integer) ? number_ : 0; }

  [[nodiscard]] std::string_view text() const {
    if (!is(Type::text) && !is(Type::error)) return {};
    return {static_cast<const char*>(data_), static_cast<size_t>(number_)};
  }

  [[nodiscard]] std::span<const Reply> elements() const {
    if (!is(Type::array)) return {};
    return {static_cast<const Reply*>(data_), static_cast<size_t>(number_)};
  }

  Reply operator[](size_t index) const { return index < elements().size() ? elements()[index] : Reply(); }

  // Whether it is an error whose first word is `code`.
  [[nodiscard]] bool is_error(std::string_view code) const {
    return is(Type::error) && text().substr(0, text().find(' ')) == code;
  }

 private:
  Type type_ = Type::nil;
  const void* data_ = nullptr;
  int64_t number_ = 0;
};

// The number that `text` starts with, or 0.
inline uint64_t to_number(std::string_view text) {
  uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

// The value of a line of INFO.
inline std::string_view info_value(std::string_view info, std::string_view name) {
  const size_t at = info.find(std::string("\n").append(name).append(":"));
  if (at == std::string_view::npos) return {};
  info.remove_prefix(at + name.size() + 2);
  return info.substr(0, info.find('\r'));
}

}  // namespace ackbridge::redis
