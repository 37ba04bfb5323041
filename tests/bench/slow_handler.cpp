// A handler that waits, as one that calls a service does.
#include <fmt/format.h>

#include "bench/directions.h"
#include "support/sites/cue.h"

namespace ackbridge::bench {
namespace {

Measurement slow_handler(Stage& stage, std::string_view direction) {
  constexpr double ideal_rate = 64 / 0.010;
  Workload& workload = stage.workload;
  workload.count = std::max<size_t>(workload.count / 20, 1);
  test::Rig rig = rig_for(stage, direction);
  rig.put(test::cues(0, static_cast<long long>(workload.count), static_cast<int>(workload.partitions),
                     R"("sleep_ms":10)"));
  auto measured = time_daemons(
      stage, rig.config({.handler = "puppet", .settings = "workers: 64", .via = test::Via::direct}),
      workload.count);
  verify_drained(rig, workload, 0);
  measured.note = fmt::format("{:.0f}% of the ideal rate",
                              100 * static_cast<double>(workload.count) / measured.seconds / ideal_rate);
  return measured;
}

const Cases slow_cases{
    {"slow-stream", "a handler that waits 10 ms, on 64 workers; a twentieth of the count",
     [](Stage& stage) { return slow_handler(stage, "stream-stream"); }},
    {"slow-queue", "the same from queue to queue, in the order of each partition",
     [](Stage& stage) { return slow_handler(stage, "queue-queue"); }},
};

}  // namespace
}  // namespace ackbridge::bench
