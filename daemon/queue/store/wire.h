// Values on their way to PostgreSQL, in its binary format, and rows on their way back, as text.
#pragma once

#include <charconv>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/big_endian.h"
#include "core/optional_text.h"

namespace ackbridge::queue {

// An array of a composite type whose members are bigint, boolean or text; or an array of bigint.
class Array {
 public:
  Array() : Array(any_composite_oid) {}
  explicit Array(std::span<const int64_t> numbers) : Array(bigint_oid) {
    for (const int64_t number : numbers) put_number(number);
    overwrite(count_at, numbers.size());
  }

  void reserve(size_t bytes) { bytes_.reserve(bytes); }

  template <class... Members>
  void add(const Members&... members) {
    const size_t length_at = bytes_.size();
    put_word(0);
    put_word(sizeof...(members));
    (put_member(members), ...);
    overwrite(length_at, bytes_.size() - length_at - 4);
    overwrite(count_at, ++count_);
  }

  [[nodiscard]] std::string_view bytes() const { return bytes_; }

 private:
  static constexpr uint32_t boolean_oid = 16;
  static constexpr uint32_t bigint_oid = 20;
  static constexpr uint32_t text_oid = 25;
  // The server compares only the numbers of built-in types, since the others differ between databases.
  static constexpr uint32_t any_composite_oid = 1'000'000;
  static constexpr size_t count_at = 12;

  // The header is: dimensions, flags, element type, length, lower bound.
  explicit Array(uint32_t oid) {
    for (const uint32_t word : {1U, 0U, oid, 0U, 1U}) put_word(word);
  }

  void put_word(size_t word) { append_big_endian<uint32_t>(bytes_, word); }
  void put_number(int64_t number) {
    put_word(sizeof number);
    append_big_endian<int64_t>(bytes_, number);
  }
  void overwrite(size_t at, size_t word) {
    for (size_t byte = 0; byte < 4; ++byte) bytes_[at + byte] = static_cast<char>(word >> (24 - 8 * byte));
  }

  template <class T>
  void put_member(const T& member) {
    if constexpr (std::same_as<T, bool>) {
      put_word(boolean_oid);
      put_word(1);
      bytes_ += static_cast<char>(member);
    } else if constexpr (std::integral<T>) {
      put_word(bigint_oid);
      put_number(static_cast<int64_t>(member));
    } else {
      const OptionalText text = member;
      put_word(text_oid);
      put_word(text ? text->size() : UINT32_MAX);
      if (text) bytes_ += *text;
    }
  }

  std::string bytes_;
  size_t count_ = 0;
};

// An argument of a call. Every number is a bigint. Text and arrays are borrowed.
class Argument {
 public:
  template <std::integral T>
  Argument(T value) {
    if constexpr (std::same_as<T, bool>) {
      number_ += static_cast<char>(value);
    } else {
      append_big_endian<int64_t>(number_, value);
    }
  }
  template <std::convertible_to<OptionalText> T>
  Argument(const T& text) : borrowed_(text) {}
  Argument(const Array& array) : borrowed_(array.bytes()) {}

  bool is_literal = false;  // Sent as text, for the server to read as whatever type the statement wants.

  [[nodiscard]] OptionalText bytes() const { return number_.empty() ? borrowed_ : number_; }

 private:
  std::string number_;
  OptionalText borrowed_;
};

// Reads a row's columns from left to right. NULL reads as empty, 0 or false.
class Row {
 public:
  explicit Row(const std::string_view* cells) : next_(cells) {}

  [[nodiscard]] bool next_is_null() const { return next_->data() == nullptr; }
  Row& skip(size_t columns) {
    next_ += columns;
    return *this;
  }
  std::string_view text() { return *next_++; }
  bool flag() { return text() == "t"; }
  int64_t number() {
    const std::string_view digits = text();
    int64_t value = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return value;
  }

 private:
  const std::string_view* next_;
};

struct Rows {
  size_t count = 0;
  size_t columns = 0;
  std::vector<std::string_view> cells;
  std::shared_ptr<const void> storage;  // What the cells point into.

  Row operator[](size_t index) const { return Row(&cells.at(index * columns)); }

  template <class Read>
  auto map(const Read& read) const {
    std::vector<decltype(read(Row(nullptr)))> values;
    values.reserve(count);
    for (size_t index = 0; index < count; ++index) values.push_back(read((*this)[index]));
    return values;
  }
};

}  // namespace ackbridge::queue
