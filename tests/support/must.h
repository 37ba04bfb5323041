#pragma once

#include <fmt/format.h>

#include <source_location>
#include <stdexcept>

#include "core/result.h"

namespace ackbridge {

template <class T>
T must(Result<T> result, std::source_location at = std::source_location::current()) {
  if (!result)
    throw std::runtime_error(fmt::format("{}:{}: {}", at.file_name(), at.line(), result.error().message));
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

template <class T>
Error error_of(const Result<T>& result, std::source_location at = std::source_location::current()) {
  if (result) throw std::runtime_error(fmt::format("{}:{}: it did not fail", at.file_name(), at.line()));
  return result.error();
}

}  // namespace ackbridge
