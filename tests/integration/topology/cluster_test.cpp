// Daemons on a Redis Cluster.
#include "support/cluster.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "support/redis_acl.h"
#include "support/sites/cue.h"
#include "support/sites/rig.h"

namespace ackbridge::test {
namespace {

// Forming one takes seconds.
RedisCluster& empty_cluster() {
  static RedisCluster cluster;
  Words user = documented_rules();
  user.insert(user.begin(), {"ACL", "SETUSER", "least", "on", ">p", "~*", "+cluster|slots", "+asking"});
  for (RedisServer& node : cluster.nodes()) node.client().pipeline({{"FLUSHALL"}, user});
  return cluster;
}

std::unique_ptr<Site> site_at(RedisCluster& cluster, const std::string& key) {
  return stream_site([&cluster, key] { return cluster.owner(key).port(); },
                     [&](uint16_t) { return "{user: least, password: p, " + cluster.settings().substr(1); });
}

}  // namespace

TEST_CASE("a route follows its hash slot to another node and back, under load") {
  RedisCluster& cluster = empty_cluster();
  Route route{.handler = "puppet", .keyed = true, .settings = "retry: {backoff: 1ms}"};
  std::string key = "in";
  std::string out = "out";
  std::optional<Rig> rig;
  SUBCASE("within the cluster") {
    route.out = R"("{in}:out")";
    out = "{in}:out";
    rig.emplace(site_at(cluster, key), nullptr);
  }
  SUBCASE("to the queue") { rig.emplace(site_at(cluster, key), queue_site()); }
  SUBCASE("from the queue") { rig.emplace(queue_site(), site_at(cluster, key = "out")); }
  INFO(rig->logs());

  long long count = 0;
  const auto put = [&] {
    auto samples = cues(count, 19, 5, R"("sleep_ms":1)");
    samples.push_back(cue(count + 19, "k4", R"("act":"retry","times":1)"));
    count += 20;
    if (rig->source().is_queue()) return rig->put(samples);
    for (const Sample& sample : samples) cluster.call({"XADD", "in", "*", "_payload", sample.body});
  };
  const Daemon& daemon = rig->start(route);
  const auto catches_up = [&] {
    return eventually([&] { return std::cmp_greater_equal(daemon.settled("r", "ack"), count); });
  };
  put();
  REQUIRE(catches_up());
  for (int move = 0; move < 2; ++move) {
    cluster.migrate(key, [&](bool is_all_over) {
      put();
      // The slot is still the old node's, so this takes ASK.
      if (is_all_over) REQUIRE(catches_up());
      put();
    });
  }
  rig->put({cue(count, "k0", R"("act":"dead_letter")")});
  REQUIRE(eventually([&] { return rig->drained(); }));
  CHECK(audit(rig->destination().stored(out), count, 5) == "");
  CHECK(rig->dead_letters().size() == 1);
}

TEST_CASE("one route reads streams on different nodes") {
  RedisCluster& cluster = empty_cluster();
  REQUIRE(cluster.owner("a").port() != cluster.owner("b").port());
  for (long long n = 0; n < 100; ++n)
    cluster.call({"XADD", n % 2 == 0 ? "a" : "b", "*", "_payload", cue(n).body});
  const auto queue = queue_site();
  const Daemon daemon(fmt::format(
      "brokers: {{c: {}, q: {}}}\n"
      "routes: {{r: {{source: {{broker: c, stream: [a, b]}}, out: {{main: {{broker: q, queue: out}}}}}}}}",
      cluster.settings(), queue->settings(Via::direct)));
  INFO(daemon.log());
  REQUIRE(eventually([&] { return queue->stored("out").size() >= 100; }));
  CHECK(audit(queue->stored("out"), 100, 2) == "");
}

TEST_CASE("a route across hash slots is refused at the start, and runs with receipts under a second name") {
  RedisCluster& cluster = empty_cluster();
  Rig refused(site_at(cluster, "in"), nullptr);
  const Daemon& daemon = refused.start({});
  CHECK(daemon.process().wait() == 78);
  CHECK(daemon.log().contains(R"("{in}:out")"));

  Rig rig(site_at(cluster, "in"), site_at(cluster, "out"));
  rig.put(cues(0, 10));
  rig.start({});
  CHECK(audit(rig.outputs_when_drained(), 10, 1) == "");
}

TEST_CASE("a cluster that is down is an outage, and a node under `url` is explained") {
  RedisCluster& cluster = empty_cluster();
  const Daemon mistaken(fmt::format("brokers: {{c: {{url: '{}'}}}}", cluster.nodes().front().url()));
  CHECK(eventually([&] { return mistaken.log().contains("write `cluster:"); }));

  Rig rig(site_at(cluster, "in"), queue_site());
  INFO(rig.logs());
  rig.put(cues(0, 10));
  RedisServer& node = cluster.owner("in");
  const std::string slot = &node == &cluster.nodes().front() ? "0" : "16383";
  node.call({"CLUSTER", "DELSLOTS", slot});
  REQUIRE(eventually([&] { return node.call({"CLUSTER", "INFO"}).text.contains("cluster_state:fail"); }));
  const Daemon& daemon = rig.start({});
  CHECK(eventually([&] { return daemon.log().contains("CLUSTERDOWN"); }));
  CHECK(!daemon.ready());
  node.call({"CLUSTER", "ADDSLOTS", slot});
  CHECK(audit(rig.outputs_when_drained(), 10, 1) == "");
}

}  // namespace ackbridge::test
