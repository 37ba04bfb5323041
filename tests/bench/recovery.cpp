// A million entries to take over or replay. All of these run only on request.
#include <fmt/format.h>

#include <stdexcept>

#include "bench/directions.h"

namespace ackbridge::bench {
namespace {

// A million, at the default count.
void enlarge(Workload& workload) { workload.count = workload.count * 5 / 2; }

Measurement take_over(Stage& stage) {
  enlarge(stage.workload);
  test::Rig rig = rig_for(stage, plain_case);
  load(rig.source(), "in", stage.workload);
  test::RedisClient& redis = stage.redis->client();
  redis.call({"XGROUP", "CREATE", "in", "r", "0"});
  // The consumer of a daemon that has lost its permit.
  while (redis.pending("in", "r") < stage.workload.count) {
    redis.call({"XREADGROUP", "GROUP", "r", "ackbridge:gone", "COUNT", "10000", "STREAMS", "in", ">"});
  }
  return forward_loaded(stage, rig);
}

Measurement replay_stream_letters(Stage& stage) {
  enlarge(stage.workload);
  const size_t count = stage.workload.count;
  test::Rig rig = rig_for(stage, plain_case);
  load(rig.source(), "in", stage.workload);
  test::Daemon& failing = rig.start({.source = "format: bento", .via = test::Via::direct});
  await_count(count, [&] { return failing.settled("r", "dead_letter"); });
  failing.stop();

  const test::TempFolder folder;
  const std::string config = rig.config({.via = test::Via::direct});
  const std::string path = folder.write("a.yaml", config);
  const auto timed = [&](test::Words words) {
    words.insert(words.begin(), {test::build_path("ackbridge"), "dlq"});
    words.insert(words.end(), {"r", "-c", path});
    const auto start = Clock::now();
    const test::Finished finished = test::run({words}, std::chrono::minutes(10));
    if (finished.status != 0) throw std::runtime_error(finished.errors);
    return Seconds(Clock::now() - start).count();
  };
  const double listing = timed({"list", "-n", std::to_string(count)});
  const double replaying = timed({"replay"});
  auto measured = time_daemons(stage, config, count);
  verify_drained(rig, stage.workload, stage.workload.size);
  measured.note = fmt::format("`dlq list` took {:.1f} s and `dlq replay` {:.1f} s", listing, replaying);
  return measured;
}

const Cases recovery_cases{
    {"wide-takeover", "a dead daemon's pending entries, 2.5 times the count", take_over, false, plain_case},
    {"wide-replay", "as many dead letters: listed, replayed, then handled", replay_stream_letters, false,
     plain_case},
};

}  // namespace
}  // namespace ackbridge::bench
