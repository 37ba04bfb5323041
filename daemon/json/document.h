// Reads JSON without converting it: every value keeps its exact text, and numbers may have any size.
// Keeps simdjson's header out of other files.
#pragma once

#include <cstdint>
#include <forward_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/result.h"

namespace ackbridge::json {

inline constexpr size_t nesting_max = 1000;
inline constexpr std::string_view whitespace = " \t\n\r";

// A value within a Document. Iterating gives the members or elements, in order.
struct Value {
  struct Iterator {
    const Value* at;
    const Value& operator*() const { return *at; }
    void operator++() { at += at->descendants + 1; }
    bool operator==(const Iterator&) const = default;
  };

  std::string_view text;            // As it was written.
  std::string_view string;          // Of a string, unescaped. Not UTF-8 if it has half a surrogate pair.
  std::string_view key;             // Of a member, unescaped.
  const char* key_begin = nullptr;  // Its opening quote.
  size_t descendants = 0;

  [[nodiscard]] bool is_object() const { return text.front() == '{'; }
  [[nodiscard]] bool is_array() const { return text.front() == '['; }
  [[nodiscard]] bool is_string() const { return text.front() == '"'; }
  [[nodiscard]] bool is_null() const { return text.front() == 'n'; }
  // Empty for any other type. 5.0 and 5e0 are the integer 5.
  [[nodiscard]] std::optional<bool> boolean() const;
  [[nodiscard]] std::optional<int64_t> integer() const;

  // The first member of that name, or null.
  [[nodiscard]] const Value* find(std::string_view name) const;
  [[nodiscard]] size_t size() const {
    size_t count = 0;
    for (Iterator child = begin(); child != end(); ++child) ++count;
    return count;
  }
  [[nodiscard]] Iterator begin() const { return {this + 1}; }
  [[nodiscard]] Iterator end() const { return {this + 1 + descendants}; }
};

// How much of a document to index. The rest is checked all the same, and has its text but no children.
struct Shape {
  size_t depth = nesting_max;
  std::span<const std::string_view> opaque;  // Members, anywhere, that hold a document of their own.
  size_t values_max = SIZE_MAX;
};

// Points into the text that it was parsed from.
class Document {
 public:
  // Fails as `rejected`, saying what is wrong and where.
  static Result<Document> parse(std::string_view text, const Shape& shape = {});

  Document(Document&&) = default;
  Document& operator=(Document&&) = default;
  ~Document() = default;

  [[nodiscard]] const Value& root() const { return values_.front(); }

 private:
  friend class Walk;
  Document() = default;

  std::vector<Value> values_;
  std::forward_list<std::string> unescaped_;
};

// Whether parse() would succeed. Allocates nothing for a valid document.
[[nodiscard]] bool is_valid(std::string_view text);

}  // namespace ackbridge::json
