#pragma once

#include <string>

#include "bench/bench.h"

namespace ackbridge::bench {

// Fills the stage's stream `in` with the workload, as that layout's framework would.
void load_in_layout(Stage& stage, const std::string& layout);

}  // namespace ackbridge::bench
