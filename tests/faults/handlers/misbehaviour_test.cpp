// Handlers that crash, hang, dawdle or put off their work.
#include <fmt/format.h>

#include "integration/conformance/each.h"

namespace ackbridge::test {
namespace {

// What is tested here depends on the source alone.
std::vector<Direction> sources() { return directions_named({"stream-stream", "queue-stream"}); }

// A second route, from `other` to `other-out`.
std::string with_bystander(Rig& rig, const Route& route) {
  return rig.config(route) + fmt::format("  b: {{source: {{broker: near, {}}}, out: {{main: {{{}}}}}}}\n",
                                         rig.source().place("other"), rig.at_destination("other-out"));
}

}  // namespace

TEST_CASE("only the messages that crash or hang their handler are dead-lettered") {
  IN_EACH_OF(sources());
  auto samples = cues(0, 200, 10);
  const std::vector<std::pair<std::string, std::string>> acts{{"segfault", "SIGSEGV"},
                                                              {"abort", "SIGABRT"},
                                                              {"overflow", "SIGSEGV"},
                                                              {"exit", "exit()"},
                                                              {"spin", "timeout"}};
  for (size_t index = 0; index < acts.size(); ++index) {
    const auto script = fmt::format(R"("act":"{}")", acts[index].first);
    samples.insert(samples.begin() + 30 * std::ssize(acts) - 30 * static_cast<int>(index),
                   cue(1'000 + static_cast<int>(index), fmt::format("k{}", index), script));
  }
  rig.put(samples);
  rig.source().put("other", cues(0, 100));
  const Daemon daemon(
      with_bystander(rig, {.handler = "puppet",
                           .keyed = true,
                           .settings = "workers: 4, timeout: 500ms, retry: {attempts: 2, backoff: 1ms}",
                           .source = "lease: 10m"}));
  INFO(daemon.log());

  CHECK(audit(rig.outputs_when_drained(), 200, 10) == "");
  const auto letters = rig.dead_letters();
  REQUIRE(letters.size() == acts.size());
  for (const auto& letter : letters)
    CHECK(letter.reason.contains(acts.at(number_in(letter.body, "n") - 1'000).second));
  rig.source().put("other", cues(100, 100));
  REQUIRE(eventually([&] { return rig.source().drained("other", "b"); }));
  CHECK(audit(rig.destination().stored("other-out"), 200, 1) == "");
}

TEST_CASE("killing the daemon again and again under one message uses up no attempt") {
  IN_EACH_OF(sources());
  const TempFolder gates;
  rig.put({cue(0, "k0", gated(gates))});
  auto& daemon = rig.start({.handler = "puppet", .settings = "retry: {attempts: 1}", .source = "lease: 10m"});
  for (size_t kills = 0; kills < 8; ++kills) {
    REQUIRE(eventually([&] { return runs_of(0, daemon.log()).size() > kills; }));
    // Sent from outside, even the signal of a crash blames no message.
    daemon.process().stop(kills % 2 == 0 ? SIGKILL : SIGABRT);
    daemon.start();
  }
  gates.write("open", "");
  CHECK(number_in(rig.outputs_when_drained().at(0).body, "attempt") == 1);
  CHECK(rig.dead_letters().empty());
}

TEST_CASE("slow messages do not idle the other workers, however much was read with them") {
  IN_EACH_OF(sources());
  const TempFolder gates;
  rig.start({.handler = "puppet", .settings = "workers: 8"});
  // Together, the reads that the slow ones came with are more than a route otherwise holds.
  const auto padding = fmt::format(R"("padding":"{}")", std::string(2'500'000, 'x'));
  for (int n = 0; n < 6; ++n)
    rig.put({cue(5'000 + n, fmt::format("slow{}", n), gated(gates) + "," + padding)});
  rig.put(cues(0, 5'000, 10));
  REQUIRE(eventually([&] { return rig.outputs().size() == 5'000; }));
  gates.write("open", "");
  CHECK(audit(rig.outputs_when_drained(), 5'006, 0) == "");
}

TEST_CASE("other keys pass thousands of messages that queue behind a slow one") {
  IN_EACH_OF(sources());
  const TempFolder gates;
  rig.start({.handler = "puppet", .keyed = true, .settings = "workers: 2, batch: 100"});
  // The route first learns that its handler is quick.
  rig.put(cues(0, 1'000));
  rig.outputs_when_drained();
  auto behind = cues(1'000, 3'000);
  behind.front() = cue(1'000, "k0", gated(gates));
  rig.put(behind);
  rig.put({cue(4'000, "other")});
  REQUIRE(eventually([&] { return rig.outputs().size() == 1'001; }));
  gates.write("open", "");
  CHECK(audit(rig.outputs_when_drained(), 4'001, 0) == "");
}

}  // namespace ackbridge::test
