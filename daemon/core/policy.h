// A route's settings that no broker needs.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/clock.h"

namespace ackbridge {

// `header.<name>` or `body.<step>.<step>`.
struct Path {
  std::string text;  // As the user wrote it.
  bool in_header = false;
  std::vector<std::string> steps;  // A header has one. On an array, a step of digits is an index.
};

enum class OnFailure { retry, drop, dead_letter };

struct Policy {
  size_t batch_max = 0;  // 0: no bound but the brokers' own.
  Millis timeout{300'000};
  uint32_t attempts = 5;
  Millis backoff{200};
  Millis backoff_max{30'000};
  OnFailure on_decode = OnFailure::dead_letter;
  OnFailure on_error = OnFailure::retry;
  Millis receipt_grace{60'000};  // `source.receipt_grace`: how long a receipt outlives its ack.
};

}  // namespace ackbridge
