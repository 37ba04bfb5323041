#pragma once

#include <algorithm>
#include <chrono>
#include <thread>

namespace ackbridge::test {

using namespace std::chrono_literals;
using Millis = std::chrono::milliseconds;

// Long enough for an overloaded machine. Only a failing test waits this long.
inline constexpr Millis patience = 60s;

// Polls until `condition` holds, and says whether it did in time.
template <class Condition>
[[nodiscard]] bool eventually(Millis limit, const Condition& condition) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  for (Millis pause = 1ms; !condition(); pause = std::min(pause * 2, 25ms)) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(pause);
  }
  return true;
}

template <class Condition>
[[nodiscard]] bool eventually(const Condition& condition) {
  return eventually(patience, condition);
}

// Whether `condition` holds for all of `span`: for what must not happen.
template <class Condition>
[[nodiscard]] bool throughout(Millis span, const Condition& condition) {
  return !eventually(span, [&] { return !condition(); });
}

}  // namespace ackbridge::test
