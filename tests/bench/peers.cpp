// Other ways to do the same work. Each peer is a program in peers/ that times itself, without its start-up.
#include <fmt/format.h>

#include <stdexcept>

#include "bench/drain.h"
#include "bench/layouts.h"
#include "core/random.h"
#include "support/sites/cue.h"

namespace ackbridge::bench {
namespace {

std::string output_of(const test::Command& command) {
  const test::Finished finished = test::run(command, std::chrono::minutes(10));
  if (finished.status != 0) throw std::runtime_error(command.arguments[0] + " failed:\n" + finished.errors);
  return finished.output;
}

Measurement time_peer(Stage& stage, const test::Command& command) {
  stage.checkpoint();
  const Meter meter(stage);
  const std::string report = output_of(command);
  auto measured = meter.stop(stage.workload.count);
  measured.seconds = static_cast<double>(test::number_in(report, "micros")) / 1e6;
  measured.subject_cpu = static_cast<double>(test::number_in(report, "cpu_micros")) / 1e6;
  measured.peak_memory_bytes = test::number_in(report, "peak_bytes");
  return measured;
}

struct Place {
  std::string url;
  std::string name;
};

test::Command node_bridge(const Place& from, const Place& to) {
  const std::string folder = test::build_path("tests/bench/peers");
  static const std::string installed = output_of(
      {.arguments = {"npm", "install", "--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund"},
       .folder = folder});
  return {{"node", folder + "/bridge.js", from.url, from.name, to.url, to.name}};
}

// A peer's queue is loaded from a stream and read back into one, by the same bridge but off the clock.
Measurement bridge(Stage& stage, const std::string& queue_url, bool from_queue, bool to_queue) {
  const auto site = test::stream_site(stage.redis);
  const Place first{stage.redis->url(), "in"};
  const Place last{stage.redis->url(), "out"};
  const Place from = from_queue ? Place{queue_url, "bench-" + random_token()} : first;
  const Place to = to_queue ? Place{queue_url, "bench-" + random_token()} : last;
  load(*site, "in", stage.workload);
  if (from_queue) output_of(node_bridge(first, from));
  auto measured = time_peer(stage, node_bridge(from, to));
  if (to_queue) output_of(node_bridge(to, last));
  // PostgreSQL's jsonb keeps the members, not the text.
  verify(*site, "out", stage.workload.count, from_queue || to_queue ? 0 : stage.workload.size);
  return measured;
}

enum class PeerQueue { pg_boss, queen };

Case queue_peer(PeerQueue kind, const std::string& direction, const std::string& versus) {
  const bool is_queen = kind == PeerQueue::queen;
  return {(is_queen ? "queen-" : "peer-pgboss-") + direction,
          fmt::format("Node and {}: batched, on a tenth of the count", is_queen ? "Queen MQ" : "pg-boss"),
          [=](Stage& stage) {
            if (is_queen && stage.peers.queen_url.empty()) throw std::runtime_error("give --queen URL");
            stage.workload.count = std::max<size_t>(stage.workload.count / 10, 1);
            auto measured = bridge(stage, is_queen ? stage.peers.queen_url : stage.postgres.fresh_url(),
                                   direction.starts_with("queue"), direction.ends_with("queue"));
            if (is_queen) measured.note = "without the CPU of Queen and its database";
            return measured;
          },
          !is_queen, versus};
}

Measurement faststream(Stage& stage) {
  if (stage.peers.faststream_python.empty()) throw std::runtime_error("give --faststream PYTHON");
  const size_t count = stage.workload.count = std::max<size_t>(stage.workload.count / 10, 1);
  load_in_layout(stage, "faststream");
  auto measured =
      time_peer(stage, {{stage.peers.faststream_python, test::source_path("tests/bench/peers/relay.py"),
                         stage.redis->url(), std::to_string(count)}});
  verify(*test::stream_site(stage.redis), "out", count, stage.workload.size);
  return measured;
}

const Cases peer_cases{
    {"peer-node", "Node and ioredis: the bare loop's commands, on two connections",
     [](Stage& stage) { return bridge(stage, "", false, false); }, true, plain_case},
    {"faststream-batched", "FastStream: batches of 250 into a pipeline, on a tenth of the count", faststream,
     false, plain_case},
    queue_peer(PeerQueue::pg_boss, "stream-queue", "stream-queue-partitioned"),
    queue_peer(PeerQueue::pg_boss, "queue-stream", "queue-stream"),
    queue_peer(PeerQueue::pg_boss, "queue-queue", "queue-queue"),
    queue_peer(PeerQueue::queen, "stream-queue", "stream-queue-partitioned"),
    queue_peer(PeerQueue::queen, "queue-stream", "queue-stream"),
    queue_peer(PeerQueue::queen, "queue-queue", "queue-queue"),
};

}  // namespace
}  // namespace ackbridge::bench
