// Brokers fail routinely, so failures are values. Callers branch on the code, never on the text.
#pragma once

#include <fmt/format.h>

#include <expected>
#include <string>
#include <utility>

namespace ackbridge {

enum class Fault {
  outage,    // The broker is away or refuses for now. A write may have happened. Uses up no attempt.
  fenced,    // This consumer name has lost its permit or lease. Nothing was written.
  rejected,  // This one message or request can never succeed. Nothing was written.
  config,    // Only a change of configuration helps.
};

struct Error {
  Fault fault;
  std::string message;  // Names the cause and, where there is one, the remedy. Never a secret.
};

template <class T>
using Result = std::expected<T, Error>;
using Status = Result<void>;

template <class... Args>
[[nodiscard]] std::unexpected<Error> fail(Fault fault, fmt::format_string<Args...> format, Args&&... args) {
  return std::unexpected(Error{fault, fmt::format(format, std::forward<Args>(args)...)});
}

}  // namespace ackbridge

// Returns the error of a failed Result or Status from the enclosing function.
#define RETURN_IF_FAILED(result)                                        \
  do {                                                                  \
    if (auto&& checked_result = (result); !checked_result) [[unlikely]] \
      return std::unexpected(std::move(checked_result.error()));        \
  } while (false)

// Declares `name` as the value of a Result, or returns its error from the enclosing function.
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is a declarator.
#define VALUE_OR_RETURN(name, result) \
  auto name##_result = (result);      \
  RETURN_IF_FAILED(name##_result);    \
  auto& name = *name##_result
// NOLINTEND(bugprone-macro-parentheses)
