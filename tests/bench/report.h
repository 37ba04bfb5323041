#pragma once

#include <string>
#include <vector>

#include "bench/bench.h"

namespace ackbridge::bench {

struct Series {
  Case bench_case;
  std::vector<Measurement> runs;
};

// The medians of a case's runs.
struct Summary {
  std::string name;
  std::string description;
  std::string versus;
  double rate = 0;
  double rate_min = 0;
  double rate_max = 0;
  double share = 0;  // Of the bare loop's rate.
  double ratio = 0;  // To the rate of `versus`.
  // CPU seconds per million messages.
  double subject_cpu = 0;
  double redis_cpu = 0;
  double postgres_cpu = 0;
  double peak_megabytes = 0;
  std::string note;
  std::optional<Latency> latency;
};

// The bare loop must come first.
std::vector<Summary> summarise(const std::vector<Series>& results);

// In Markdown: the rates, then the latencies.
std::string tables(const std::vector<Summary>& rows);
// The same figures, unrounded, as a JSON array.
std::string as_json(const std::vector<Summary>& rows);
// An SVG bar chart of the cases that a peer is compared with, and those peers.
std::string plot(const std::vector<Summary>& rows);

// 1,234,567
std::string thousands(double value);

}  // namespace ackbridge::bench
