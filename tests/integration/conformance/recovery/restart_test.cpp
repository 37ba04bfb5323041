// Daemons that are stopped, frozen or killed.
#include <fmt/format.h>

#include <random>

#include "integration/conformance/each.h"

namespace ackbridge::test {
namespace {

// Kills the daemon 25 times, each time after it has stored outputs and before it has finished.
// Returns the number of inputs.
long long kill_in_mid_flow(Rig& rig, const Route& route, int keys, int parts, std::string_view script) {
  constexpr long long backlog = 1'500;
  std::mt19937 random(25);
  // Round trips then take most of the time, so that kills fall between a commit and its ack.
  rig.source().proxy().delay(1ms);
  rig.destination().proxy().delay(1ms);

  long long inputs = 0;
  auto& daemon = rig.start(route);
  Millis slowest{};
  for (int kills = 0; kills < 25;) {
    const auto started = std::chrono::steady_clock::now();
    const auto before = rig.outputs().size();
    const auto more = std::max(backlog - (inputs - static_cast<long long>(before / parts)), 1LL);
    rig.put(cues(inputs, more, keys, script));
    inputs += more;
    REQUIRE(eventually([&] { return rig.outputs().size() > before; }));
    slowest = std::max(slowest, std::chrono::ceil<Millis>(std::chrono::steady_clock::now() - started));
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 10'000));
    daemon.kill();
    if (!rig.drained()) ++kills;
    daemon.start();
  }
  fmt::print("work resumed within {} ms of each restart\n", slowest.count());
  return inputs;
}

void check_takeover_from_frozen(Rig& rig, const Route& route) {
  const TempFolder gates;
  rig.put(cues(0, 5, 1, gated(gates)));
  const auto& frozen = rig.start(route);
  REQUIRE(eventually([&] { return !runs_of(0, frozen.log()).empty(); }));
  frozen.process().signal(SIGSTOP);

  auto& successor = rig.start(route);
  REQUIRE(eventually([&] { return !runs_of(0, successor.log()).empty(); }));
  gates.write("open", "");
  CHECK(audit(rig.outputs_when_drained(), 5, 1) == "");
  CHECK(successor.stop() == 0);

  frozen.process().signal(SIGCONT);
  rig.put(cues(5, 5));
  CHECK(audit(rig.outputs_when_drained(), 10, 1) == "");
}

}  // namespace

// The lease is far longer than the tests' patience: a restart must not wait for it.

TEST_CASE("25 kills in mid-flow lose and repeat nothing that is forwarded") {
  IN_EACH_OF(each_broker_once());
  const auto inputs = kill_in_mid_flow(rig, {.settings = "batch: 40", .source = "lease: 10m"}, 1, 1, "");
  CHECK(audit(rig.outputs_when_drained(), inputs, 1) == "");
}

TEST_CASE("25 kills in mid-flow keep each key's transactions whole, single and in order") {
  IN_EACH_DIRECTION;
  const Route route{
      .handler = "puppet", .keyed = true, .settings = "workers: 4, batch: 40", .source = "lease: 10m"};
  const auto inputs = kill_in_mid_flow(rig, route, 10, 2, R"("outputs":2)");
  CHECK(audit(rig.outputs_when_drained(), inputs, 10, 2) == "");
  CHECK(rig.dead_letters().empty());
}

TEST_CASE("a retry's count, delay and place in its key survive a kill") {
  IN_EACH_OF(each_broker_once());
  rig.put({cue(1, "a", R"("act":"retry_after","delay_ms":600,"times":2,"trace":true)"), cue(2, "a")});
  auto& daemon = rig.start({.handler = "puppet", .keyed = true, .source = "lease: 10m"});
  REQUIRE(eventually([&] { return !runs_of(1, daemon.log()).empty(); }));
  // One worker settles in order, so the retry is stored once a later message is acknowledged.
  rig.put({cue(3, "b")});
  REQUIRE(eventually([&] { return daemon.settled("r", "ack") > 0; }));
  daemon.kill();
  daemon.start();

  auto order = numbers(rig.outputs_when_drained());
  std::erase(order, 3);
  CHECK(order == Numbers{1, 2});
  const auto runs = runs_of(1, daemon.log());
  REQUIRE(runs.size() >= 3);
  CHECK(runs[1].attempt == 2);
  CHECK(runs[1].at - runs[0].at >= 599ms);
  CHECK(runs.back().attempt == 3);
}

TEST_CASE("SIGTERM lets a running handler finish and commit, then exits with 0") {
  IN_EACH_OF(each_broker_once());
  const TempFolder gates;
  rig.put({cue(1, "k", gated(gates))});
  auto& daemon = rig.start({.handler = "puppet"});
  REQUIRE(eventually([&] { return !runs_of(1, daemon.log()).empty(); }));

  daemon.process().signal(SIGTERM);
  CHECK(throughout(100ms, [&] { return daemon.process().running(); }));
  gates.write("open", "");
  CHECK(daemon.process().wait() == 0);
  CHECK(rig.drained());
  CHECK(numbers(rig.outputs()) == Numbers{1});
}

TEST_CASE("another daemon takes over from a frozen one, which cannot commit when it wakes") {
  IN_EACH_DIRECTION;
  check_takeover_from_frozen(rig, {.handler = "puppet", .source = "lease: 1s"});
}

TEST_CASE("a standby takes over a keyed stream from a frozen daemon") {
  IN_EACH_OF(directions_named({"stream-stream", "stream-queue"}));
  check_takeover_from_frozen(rig, {.handler = "puppet", .keyed = true, .source = "lease: 1s"});
}

TEST_CASE("a handler slower than the lease keeps its inputs from a second daemon") {
  IN_EACH_OF(each_broker_once());
  const Route route{.handler = "puppet", .source = "lease: 2s"};
  const TempFolder gates;
  rig.put({cue(0, "k0", gated(gates))});
  const auto& slow = rig.start(route);
  REQUIRE(eventually([&] { return !runs_of(0, slow.log()).empty(); }));

  const auto& rival = rig.start(route);
  CHECK(throughout(3500ms, [&] { return runs_of(0, rival.log()).empty(); }));
  gates.write("open", "");
  CHECK(audit(rig.outputs_when_drained(), 1, 1) == "");
  CHECK(runs_of(0, slow.log()).size() == 1);
}

}  // namespace ackbridge::test
