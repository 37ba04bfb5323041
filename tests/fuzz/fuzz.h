// A target feeds one input to a parser, and aborts if a property of the result does not hold.
#pragma once

#include <source_location>
#include <span>
#include <string_view>
#include <vector>

#include "core/message.h"

namespace ackbridge::fuzz {

void layouts(std::string_view input);
void payload(std::string_view input);
void segments(std::string_view input);
void headers(std::string_view input);
void http_requests(std::string_view input);

void require(bool holds, std::source_location where = std::source_location::current());

// An input cut at each `~~`. Every piece has memory of its own, so that reading past one is noticed.
class Pieces {
 public:
  explicit Pieces(std::string_view input);

  // Empty once there are no more.
  std::string_view next();
  // The rest, as names and values in turn.
  std::vector<Field> fields();

 private:
  std::vector<std::vector<char>> pieces_;
  size_t taken_ = 0;
};

bool same_fields(std::span<const Field> left, std::span<const Field> right);

}  // namespace ackbridge::fuzz
