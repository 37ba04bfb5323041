// 200 routes in one daemon. All of these run only on request.
#include <fmt/format.h>

#include <algorithm>

#include "bench/directions.h"

namespace ackbridge::bench {
namespace {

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

const Cases many_routes_cases{
    {"wide-routes", "200 routes in one daemon", drain_many_routes, false, plain_case},
    {"wide-start", "start 200 idle routes, then reload with all of them changed", start_and_reload, false},
};

}  // namespace
}  // namespace ackbridge::bench
