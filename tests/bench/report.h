#pragma once

#include <string>
#include <vector>

#include "bench/bench.h"

namespace ackbridge::bench {

struct Series {
  Case bench_case;
  std::vector<Measurement> runs;
};

// A Markdown table of medians.
std::string table(const std::vector<Series>& results);
// The same figures, unrounded, as a JSON array.
std::string as_json(const std::vector<Series>& results);

}  // namespace ackbridge::bench
