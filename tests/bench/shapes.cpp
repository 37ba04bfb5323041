// Other bodies, keys and backlogs than the daemon was tuned on. All of these run only on request.
#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "bench/directions.h"
#include "support/sites/cue.h"

namespace ackbridge::bench {
namespace {

using Reshape = std::function<void(Workload&)>;

// The bare loop and every direction on another workload.
bool add_shape(const std::string& shape, const std::string& description, const Reshape& reshape) {
  const std::string bare = fmt::format("wide-{}-bare", shape);
  for (const std::string direction :
       {"bare", "stream-stream", "stream-queue", "queue-stream", "queue-queue"}) {
    const auto run = [=](Stage& stage) {
      reshape(stage.workload);
      return direction == "bare" ? bare_loop(stage) : forward(stage, direction);
    };
    all_cases().push_back({fmt::format("wide-{}-{}", shape, direction), description, run, false,
                           direction == "bare" ? "" : bare});
  }
  return true;
}

// With about as many bytes in all.
Reshape sized(size_t size) {
  return [=](Workload& workload) {
    workload.count = std::clamp<size_t>(2 * workload.count * workload.size / size, 1, workload.count);
    workload.size = size;
  };
}

const bool has_shapes = add_shape("16b", "bodies of 16 bytes", sized(16)) &&
                        add_shape("16k", "bodies of 16 KiB", sized(16 << 10)) &&
                        add_shape("1m", "bodies of 1 MiB", sized(1 << 20)) &&
                        add_shape("headers", "20 headers; a quarter of the count", [](Workload& workload) {
                          workload.headers = 20;
                          workload.count = std::max<size_t>(workload.count / 4, 1);
                        });

Case keyed_case(size_t keys) {
  return {fmt::format("wide-keys-{}", keys), "stream to stream through a handler, in the order of each key",
          [=](Stage& stage) {
            stage.workload.partitions = keys;
            test::Rig rig = rig_for(stage, plain_case);
            return drain(stage, rig, {.handler = "puppet", .keyed = true, .settings = "workers: 4"});
          },
          false, keys == 100 ? plain_case : "wide-keys-100"};
}

Case partitions_case(const std::string& direction, size_t partitions) {
  return {fmt::format("wide-{}-{}", direction, partitions), "another number of partitions",
          [=](Stage& stage) {
            stage.workload.partitions = partitions;
            return forward(stage, direction);
          },
          false, direction};
}

Measurement long_backlog(Stage& stage) {
  stage.workload.count *= 10;
  return forward(stage, plain_case);
}

// Each push has one message for each partition, and so each row of the queue holds one.
Measurement from_single_rows(Stage& stage) {
  test::Rig rig = rig_for(stage, "queue-stream");
  load(rig.source(), "in", stage.workload, stage.workload.partitions);
  return forward_loaded(stage, rig);
}

Measurement fan_out(Stage& stage) {
  const auto inputs = static_cast<long long>(std::max<size_t>(stage.workload.count / 100, 1));
  test::Rig rig = rig_for(stage, plain_case);
  rig.put(test::cues(0, inputs, 1, R"("outputs":100)"));
  auto measured = time_daemons(stage, rig.config({.handler = "puppet", .via = test::Via::direct}), inputs);
  if (const std::string fault = test::audit(rig.outputs(), inputs, 1, 100); !fault.empty())
    throw std::runtime_error(fault);
  measured.messages *= 100;
  measured.note = "counts outputs";
  return measured;
}

const Cases shapes_cases{
    keyed_case(100),
    keyed_case(1),
    keyed_case(100'000),
    partitions_case("stream-queue-partitioned", 100'000),
    partitions_case("queue-stream", 1),
    partitions_case("queue-stream", 100'000),
    {"wide-backlog", "stream to stream, with ten times the count", long_backlog, false, plain_case},
    {"wide-fan-out", "100 small outputs for each input", fan_out, false, plain_case},
    {"wide-queue-stream-singles", "from a queue whose messages were stored one by one", from_single_rows,
     false, "queue-stream"},
};

}  // namespace
}  // namespace ackbridge::bench
