// Brokers that go away, and replies that get lost.
#include <fmt/format.h>

#include "integration/conformance/each.h"
#include "support/wrong_clock/environment.h"

namespace ackbridge::test {
namespace {

// With one attempt, an outage that used up any would leave a dead letter.
const Route one_attempt{.handler = "puppet", .settings = "retry: {attempts: 1}", .source = "lease: 10m"};

bool says_not_ready(const Daemon& daemon) { return daemon.get("/readyz").status == 503; }

void check_outage_under_handler(Rig& rig, Site& away, const Route& route) {
  const TempFolder gates;
  rig.put({cue(0, "k0", gated(gates))});
  const auto& daemon = rig.start(route);
  REQUIRE(eventually([&] { return !runs_of(0, daemon.log()).empty(); }));

  away.proxy().stop();
  gates.write("open", "");
  rig.put(cues(1, 9));
  REQUIRE(eventually([&] { return says_not_ready(daemon); }));
  away.proxy().start();

  CHECK(audit(rig.outputs_when_drained(), 10, 1) == "");
  CHECK(rig.dead_letters().empty());
  daemon.wait_ready();
}

}  // namespace

TEST_CASE("brokers that are down at the start are waited for") {
  IN_EACH_OF(each_broker_once());
  rig.put(cues(0, 10));
  rig.source().proxy().stop();
  rig.destination().proxy().stop();
  const auto& daemon = rig.start(one_attempt);
  const auto port = std::to_string(rig.source().proxy().port());
  REQUIRE(eventually([&] { return says_not_ready(daemon) && daemon.log().contains(port); }));
  CHECK(daemon.get("/healthz").status == 200);

  rig.source().proxy().start();
  rig.destination().proxy().start();
  daemon.wait_ready();
  CHECK(audit(rig.outputs_when_drained(), 10, 1) == "");
  CHECK_FALSE(daemon.log().contains(PostgresServer::shared().password()));
}

TEST_CASE("a wall clock that steps back does not delay the next try") {
  Rig rig(stream_site(), nullptr);
  rig.put(cues(0, 10));
  rig.source().proxy().stop();
  const auto& daemon = rig.start({}, {.environment = wrong_clock_environment(2h)});
  REQUIRE(eventually([&] { return daemon.log().contains("route `r`: waiting"); }));
  rig.source().proxy().start();
  CHECK(audit(rig.outputs_when_drained(), 10, 1) == "");
}

TEST_CASE("a destination that goes down under a running handler uses up no attempt") {
  IN_EACH_DIRECTION;
  check_outage_under_handler(rig, rig.destination(), one_attempt);
}

TEST_CASE("a direct slot's destination that goes down under a running handler uses up no attempt") {
  IN_EACH_OF(each_broker_once());
  auto route = one_attempt;
  route.slot = "policy: direct";
  check_outage_under_handler(rig, rig.destination(), route);
}

TEST_CASE("a source that goes down under a running handler uses up no attempt") {
  IN_EACH_OF(directions_named({"stream-queue", "queue-stream", "remote-stream"}));
  check_outage_under_handler(rig, rig.source(), one_attempt);
}

TEST_CASE("SIGTERM during an outage ends the daemon with status 0") {
  IN_EACH_OF(each_broker_once());
  auto& daemon = rig.start({});
  daemon.wait_ready();
  rig.source().proxy().stop();
  REQUIRE(eventually([&] { return says_not_ready(daemon); }));
  CHECK(daemon.stop() == 0);
}

TEST_CASE("a commit that is cut, unanswered or late stores its outputs once") {
  IN_EACH_DIRECTION;
  rig.start(one_attempt).wait_ready();
  auto& proxy = rig.destination().proxy();
  int count = 0;
  for (const auto kind : {Trap::Kind::drop_reply, Trap::Kind::cut_request, Trap::Kind::late_request}) {
    // Only a commit carries an output to the broker.
    proxy.arm({.kind = kind, .marker = R"("part":0)"});
    rig.put(cues(count, 20));
    count += 20;
    REQUIRE(eventually([&] { return proxy.sprung() && rig.drained(); }));
    proxy.release();
    REQUIRE(eventually([&] { return !proxy.has_late_request(); }));
    CHECK(audit(rig.outputs(), count, 1) == "");
  }
}

}  // namespace ackbridge::test
