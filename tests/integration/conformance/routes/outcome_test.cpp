// What becomes of a message that its handler does not simply acknowledge.
#include <algorithm>

#include "integration/conformance/each.h"

namespace ackbridge::test {
namespace {

constexpr auto undecodable = R"({"n":"seven","key":"k"})";

std::vector<Sample> one_of_each_outcome() {
  return {cue(1), cue(2, "k", R"("act":"drop")"), cue(3, "k", R"("act":"dead_letter")"),
          cue(4, "k", R"("act":"retry","times":1)")};
}

}  // namespace

TEST_CASE("transactional outputs land with ack and drop, but not with retry or a dead letter") {
  IN_EACH_DIRECTION;
  const auto samples = one_of_each_outcome();
  rig.put(samples);
  const auto& daemon = rig.start({.handler = "puppet", .settings = "retry: {backoff: 1ms}"});

  REQUIRE(numbers(rig.outputs_when_drained()) == Numbers{1, 2, 4});
  CHECK(number_in(rig.outputs()[2].body, "attempt") == 2);
  const auto letters = rig.dead_letters();
  REQUIRE(letters.size() == 1);
  CHECK(letters[0].body == samples[2].body);
  CHECK(letters[0].reason.contains("the cue says so"));
  CHECK(eventually([&] { return daemon.settled("r", "ack") == 2; }));
  CHECK(daemon.settled("r", "drop") == 1);
  CHECK(daemon.settled("r", "dead_letter") == 1);
}

TEST_CASE("direct outputs stay, whatever the outcome") {
  IN_EACH_OF(each_broker_once());
  rig.put(one_of_each_outcome());
  rig.start({.handler = "puppet", .settings = "retry: {backoff: 1ms}", .slot = "policy: direct"});
  CHECK(numbers(rig.outputs_when_drained()) == Numbers{1, 2, 3, 4, 4});
}

TEST_CASE("a message that keeps failing is dead-lettered after its attempts, with growing delays") {
  IN_EACH_OF(each_broker_once());
  rig.put({cue(1, "a", R"("act":"throw","trace":true)"), cue(2, "b")});
  const auto& daemon = rig.start({.handler = "puppet", .settings = "retry: {attempts: 3, backoff: 100ms}"});

  CHECK(numbers(rig.outputs_when_drained()) == Numbers{2});
  const auto runs = runs_of(1, daemon.log());
  REQUIRE(runs.size() == 3);
  CHECK(runs[2].attempt == 3);
  CHECK(runs[1].at - runs[0].at >= 99ms);
  CHECK(runs[2].at - runs[1].at >= 199ms);
  CHECK(rig.dead_letters().at(0).reason.contains("thrown on cue"));
}

TEST_CASE("a message that waits for a retry holds up only its own key") {
  IN_EACH_OF(each_broker_once());
  rig.put({cue(1, "a", R"("act":"retry_after","delay_ms":3600000)"), cue(2, "a"), cue(3, "b")});
  rig.start({.handler = "puppet", .keyed = true});
  REQUIRE(eventually([&] { return !rig.outputs().empty(); }));
  rig.put({cue(4, "a"), cue(5, "b")});
  REQUIRE(eventually([&] { return rig.outputs().size() > 1; }));
  CHECK(throughout(100ms, [&] { return numbers(rig.outputs()) == Numbers{3, 5}; }));
}

TEST_CASE("keys stay in order on four workers while some messages are retried") {
  IN_EACH_DIRECTION;
  auto samples = cues(0, 2'000, 13);
  for (int n = 5; n < 2'000; n += 97) samples[n] = cues(n, 1, 13, R"("act":"retry","times":2)")[0];
  rig.put(samples);
  rig.start({.handler = "puppet", .keyed = true, .settings = "workers: 4, retry: {backoff: 1ms}"});
  CHECK(audit(rig.outputs_when_drained(), 2'000, 13) == "");
}

TEST_CASE("an input that cannot be decoded is dead-lettered alone, with the member at fault") {
  IN_EACH_OF(each_broker_once());
  rig.put({cue(1), {.body = undecodable, .partition = "k"}, cue(3)});
  rig.start({.handler = "puppet"});

  CHECK(numbers(rig.outputs_when_drained()) == Numbers{1, 3});
  const auto letters = rig.dead_letters();
  REQUIRE(letters.size() == 1);
  CHECK(letters[0].body == undecodable);
  CHECK(letters[0].reason.contains("seven"));
}

TEST_CASE("an input whose output cannot be stored is dead-lettered alone") {
  IN_EACH_OF(each_broker_once());
  const bool to_queue = rig.destination().is_queue();
  const std::string unstorable = to_queue ? R"({"key":"nul\u0000"})" : "{}";
  rig.put({cue(1), {.body = unstorable, .partition = "k"}, cue(3)});
  rig.start({.slot = to_queue ? "partition_by: body.key" : "format: fields"});

  CHECK(rig.outputs_when_drained().size() == 2);
  const auto letters = rig.dead_letters();
  REQUIRE(letters.size() == 1);
  CHECK(letters[0].body == unstorable);
  CHECK(letters[0].reason.contains(to_queue ? "partition" : "field"));
}

TEST_CASE("on_failure can drop what is undecodable and dead-letter an exception at once") {
  IN_EACH_OF(each_broker_once());
  rig.put({{.body = undecodable, .partition = "k"}, cue(2, "k", R"("act":"throw","trace":true)"), cue(3)});
  const auto& daemon =
      rig.start({.handler = "puppet", .settings = "on_failure: {decode: drop, error: dead_letter}"});

  CHECK(numbers(rig.outputs_when_drained()) == Numbers{3});
  CHECK(runs_of(2, daemon.log()).size() == 1);
  CHECK(rig.dead_letters().size() == 1);
  CHECK(eventually([&] { return daemon.settled("r", "drop") == 1; }));
}

TEST_CASE("on_failure can retry what is undecodable and drop an exception, without its outputs") {
  IN_EACH_OF(each_broker_once());
  rig.put({{.body = undecodable, .partition = "k"}, cue(2, "k", R"("act":"throw")"), cue(3)});
  const auto start = std::chrono::steady_clock::now();
  rig.start({.handler = "puppet",
             .settings = "on_failure: {decode: retry, error: drop}, retry: {attempts: 2, backoff: 300ms}"});

  CHECK(numbers(rig.outputs_when_drained()) == Numbers{3});
  CHECK(std::chrono::steady_clock::now() - start >= 300ms);
  const auto letters = rig.dead_letters();
  REQUIRE(letters.size() == 1);
  CHECK(letters[0].body == undecodable);
}

}  // namespace ackbridge::test
