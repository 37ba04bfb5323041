// Redis as it is run in production.
#include <fmt/format.h>

#include "bench/drain.h"
#include "support/cluster.h"
#include "support/redis_tls.h"
#include "support/sentinel.h"

namespace ackbridge::bench {
namespace {

std::unique_ptr<test::Site> site_of(const test::RedisServer& primary, const std::string& settings) {
  return test::stream_site([&] { return primary.port(); }, [=](uint16_t) { return settings; });
}

Measurement over_tls(Stage& stage) {
  const test::Certificates certificates;
  const uint16_t port = test::free_port();
  const test::RedisServer server(certificates.server_arguments(port));
  test::Rig rig(site_of(server, fmt::format(R"({{url: "rediss://localhost:{}", tls: {{ca_file: "{}"}}}})",
                                            port, certificates.path("ca.crt"))),
                nullptr);
  return drain(stage, rig, {}, {&server.process()});
}

Measurement under_sentinel(Stage& stage, bool from_queue) {
  test::SentinelGroup group;
  auto site = site_of(group.primary(), group.settings());
  auto rig = from_queue ? test::Rig(test::queue_site(stage.postgres), std::move(site))
                        : test::Rig(std::move(site), nullptr);
  load(rig.source(), "in", stage.workload);
  group.await_replica();
  auto measured = time_daemons(stage, rig.config({.via = test::Via::direct}), stage.workload.count, 1,
                               {&group.primary().process(), &group.replica().process()});
  verify_drained(rig, stage.workload, stage.workload.size);
  measured.note = "the replica's CPU included";
  return measured;
}

Measurement in_cluster(Stage& stage) {
  test::RedisCluster cluster(3);
  const test::RedisServer& owner = cluster.owner("in");
  test::Rig rig(site_of(owner, cluster.settings()), nullptr);
  return drain(stage, rig, {.out = "{in}:out"}, {&owner.process()});
}

const Cases topology_cases{
    {"redis-tls", "stream to stream over TLS", over_tls, true, plain_case},
    {"redis-cluster", "stream to stream in one hash slot of three primaries", in_cluster, true, plain_case},
    {"redis-sentinel", "stream to stream under Sentinel, with a replica",
     [](Stage& stage) { return under_sentinel(stage, false); }, true, plain_case},
    {"redis-sentinel-wait", "queue to stream under Sentinel, where the replica confirms each commit",
     [](Stage& stage) { return under_sentinel(stage, true); }, false, "queue-stream"},
};

}  // namespace
}  // namespace ackbridge::bench
