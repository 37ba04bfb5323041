// Inputs and set-ups other than those that the daemon was tuned on. All of these run only on request.
#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "bench/directions.h"
#include "bench/http_load.h"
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

constexpr size_t route_count = 200;

std::string many_routes(const Stage& stage, std::string_view settings) {
  std::string config = fmt::format("brokers: {{r: {{url: \"{}\"}}}}\nroutes:\n", stage.redis->url());
  for (size_t route = 0; route < route_count; ++route) {
    config += fmt::format(
        "  r{0}: {{source: {{broker: r, stream: in{0}}}, out: {{o: {{broker: r, stream: out{0}}}}}{1}}}\n",
        route, settings);
  }
  return config;
}

Measurement drain_many_routes(Stage& stage) {
  Workload each = stage.workload;
  each.count = std::max<size_t>(each.count / route_count, 1);
  const auto site = test::stream_site(stage.redis);
  for (size_t route = 0; route < route_count; ++route) load(*site, fmt::format("in{}", route), each);
  auto measured = time_daemons(stage, many_routes(stage, ""), each.count * route_count);
  for (size_t route = 0; route < route_count; ++route)
    verify(*site, fmt::format("out{}", route), each.count, each.size);
  return measured;
}

Measurement start_and_reload(Stage& stage) {
  const Meter meter(stage);
  const test::Daemon daemon(many_routes(stage, ""));
  daemon.wait_ready();
  auto measured = meter.stop(route_count);
  measured.subject_cpu = daemon.process().cpu_seconds();

  const auto start = Clock::now();
  daemon.configure(many_routes(stage, ", batch: 400"));
  daemon.process().signal(SIGHUP);
  await_count(1, [&] { return daemon.metric("ackbridge_reloads_total") > 0 && daemon.ready() ? 1 : 0; });
  measured.note = fmt::format("counts routes: ready in {:.2f} s, all replaced in {:.2f} s", measured.seconds,
                              Seconds(Clock::now() - start).count());
  measured.peak_memory_bytes = daemon.process().peak_memory_bytes();
  return measured;
}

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
  auto measured = time_daemons(stage, rig.config({.via = test::Via::direct}), stage.workload.count);
  verify_drained(rig, stage.workload, stage.workload.size);
  return measured;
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

Case two_daemons_case(const std::string& direction) {
  return {"wide-two-" + direction, "two daemons on one route",
          [=](Stage& stage) {
            test::Rig rig = rig_for(stage, direction);
            load(rig.source(), "in", stage.workload);
            auto measured =
                time_daemons(stage, rig.config({.via = test::Via::direct}), stage.workload.count, 2);
            verify_drained(rig, stage.workload, stage.workload.size);
            return measured;
          },
          false, direction};
}

Case delay_case(const std::string& direction) {
  return {"wide-delay-" + direction, "through a proxy that adds 2 ms to each round trip",
          [=](Stage& stage) {
            test::Rig rig = rig_for(stage, direction);
            load(rig.source(), "in", stage.workload);
            for (test::Site* site : {&rig.source(), &rig.destination()}) site->proxy().delay(test::Millis(1));
            auto measured = time_daemons(stage, rig.config({}), stage.workload.count);
            verify_drained(rig, stage.workload, stage.workload.size);
            return measured;
          },
          false, direction};
}

Case remote_case(const std::string& direction) {
  return {"wide-remote-" + direction, "with a queue that another daemon serves over HTTP",
          [=](Stage& stage) {
            auto queue = test::remote_site("auto", stage.postgres);
            auto stream = test::stream_site(stage.redis);
            if (direction.starts_with("queue")) std::swap(queue, stream);
            test::Rig rig(std::move(stream), std::move(queue));
            auto measured = drain(stage, rig, {});
            measured.note = "without the CPU of the serving daemon";
            return measured;
          },
          false, direction};
}

const Cases wide_cases{
    keyed_case(100),
    keyed_case(1),
    keyed_case(100'000),
    partitions_case("stream-queue-partitioned", 100'000),
    partitions_case("queue-stream", 1),
    partitions_case("queue-stream", 100'000),
    {"wide-backlog", "stream to stream, with ten times the count", long_backlog, false, plain_case},
    {"wide-fan-out", "100 small outputs for each input", fan_out, false, plain_case},
    {"wide-routes", "200 routes in one daemon", drain_many_routes, false, plain_case},
    {"wide-start", "start 200 idle routes, then reload with all of them changed", start_and_reload, false},
    {"wide-takeover", "a dead daemon's pending entries, 2.5 times the count", take_over, false, plain_case},
    {"wide-replay", "as many dead letters: listed, replayed, then handled", replay_stream_letters, false,
     plain_case},
    two_daemons_case("stream-stream"),
    two_daemons_case("queue-stream"),
    delay_case("stream-stream"),
    delay_case("stream-queue"),
    delay_case("queue-stream"),
    delay_case("queue-queue"),
    remote_case("stream-queue"),
    remote_case("queue-stream"),
};

}  // namespace
}  // namespace ackbridge::bench
