#pragma once

#include <chrono>

namespace ackbridge {

// Only durations cross to a broker, which keeps its own clock, so a wrong wall clock here does no harm.
using Clock = std::chrono::steady_clock;
using Millis = std::chrono::milliseconds;

}  // namespace ackbridge
