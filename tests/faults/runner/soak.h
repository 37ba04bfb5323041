// One daemon under steady load for a long time, in which nothing may keep growing.
#pragma once

#include <chrono>

#include "faults/runner/world.h"

namespace ackbridge::faults {

// Prints its readings. Whether they stayed flat, and every message arrived once and in order.
bool soak(const Setting& setting, std::chrono::seconds duration);

}  // namespace ackbridge::faults
