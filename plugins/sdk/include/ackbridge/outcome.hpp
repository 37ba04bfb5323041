// What a handler returns, and what it may throw.
#pragma once

#include <chrono>
#include <stdexcept>
#include <string>
#include <utility>

#include "ackbridge/abi.h"

namespace ab {

struct [[nodiscard]] Outcome {
  ab_outcome kind = AB_ACK;
  std::int64_t delay_ms = AB_ROUTE_BACKOFF;
  std::string reason{};
};

// Done: the outputs land together with the acknowledgement.
inline Outcome ack() { return {}; }
// The same, but counted as dropped.
inline Outcome drop() { return {AB_DROP}; }
// Run it again after the route's back-off. Uses up an attempt.
inline Outcome retry(std::string reason = {}) { return {AB_RETRY, AB_ROUTE_BACKOFF, std::move(reason)}; }

template <class Rep, class Period>
Outcome retry_after(std::chrono::duration<Rep, Period> delay, std::string reason = {}) {
  const std::int64_t millis = std::chrono::ceil<std::chrono::milliseconds>(delay).count();
  return {AB_RETRY, millis < 0 ? 0 : millis, std::move(reason)};
}

inline Outcome dead_letter(std::string reason) {
  return {AB_DEAD_LETTER, AB_ROUTE_BACKOFF, std::move(reason)};
}
// As if the handler had thrown: goes to `on_failure.error`.
inline Outcome failure(std::string reason) { return {AB_ERROR, AB_ROUTE_BACKOFF, std::move(reason)}; }
// For a handler that decodes by itself: goes to `on_failure.decode`.
inline Outcome undecodable(std::string reason) {
  return {AB_UNDECODABLE, AB_ROUTE_BACKOFF, std::move(reason)};
}

// Thrown from any depth, ends the handler with `outcome`.
struct Stop : std::runtime_error {
  explicit Stop(Outcome result) : std::runtime_error(result.reason), outcome(std::move(result)) {}
  Outcome outcome;
};

// Thrown from a handler's check(): a config error at `option`, and at `line` of its text if not 0.
struct BadOption : std::runtime_error {
  BadOption(std::string name, const std::string& reason, std::uint32_t at_line = 0)
      : std::runtime_error(reason), option(std::move(name)), line(at_line) {}
  std::string option;
  std::uint32_t line;
};

}  // namespace ab
