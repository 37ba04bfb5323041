// Messages that go through without trouble.
#include <fmt/format.h>

#include <algorithm>

#include "integration/conformance/each.h"

namespace ackbridge::test {

TEST_CASE("one worker forwards a backlog and later messages in source order") {
  IN_EACH_DIRECTION;
  rig.put(cues(0, 3'000));
  auto& daemon = rig.start({});
  CHECK(audit(rig.outputs_when_drained(), 3'000, 1) == "");
  rig.put(cues(3'000, 10));
  CHECK(audit(rig.outputs_when_drained(), 3'010, 1) == "");

  CHECK(eventually([&] { return daemon.settled("r", "ack") == 3'010; }));
  CHECK(daemon.get("/healthz").status == 200);
  CHECK(daemon.ready());
  CHECK(daemon.stop() == 0);
  CHECK_FALSE(daemon.log().contains("error"));
  CHECK_FALSE(daemon.log().contains(PostgresServer::shared().password()));
}

TEST_CASE("any body and headers come through a direction byte for byte") {
  IN_EACH_DIRECTION;
  const std::vector<Sample> samples{
      {R"({"z":1,"a":3889108265204450030,"f":1.10,"s":"\u0000"})"},
      {R"({ "spaced" : true })", {{"tenant", "acme"}, {"Trace-Id", "é"}}},
      {"[1,2]", {{"empty", ""}}},
      {R"({"_body":1,"_headers":2})"},
      {std::string("\0\xff\r\n%s", 6), {{"raw", "\xfe\xff"}}},
      {""},
      {std::string(2'000'000, 'x')},
  };
  // Only a stream takes any bytes as they are, so routes lead from and to one.
  const auto outside = stream_site();
  outside->put("first", samples);
  const Daemon ends(fmt::format(
      "brokers: {{outside: {}, near: {}, far: {}}}\n"
      "routes:\n"
      "  enter: {{source: {{broker: outside, stream: first}}, out: {{main: {{broker: near, {}}}}}}}\n"
      "  leave: {{source: {{broker: far, {}}}, out: {{main: {{broker: outside, stream: last}}}}}}\n",
      outside->settings(Via::direct), rig.source().settings(Via::direct),
      rig.destination().settings(Via::direct), rig.source().place("in"), rig.destination().place("out")));
  INFO(ends.log());
  rig.start({});

  REQUIRE(eventually([&] { return outside->stored("last").size() >= samples.size(); }));
  for (size_t i = 0; i < samples.size(); ++i) {
    CAPTURE(i);
    CHECK((outside->stored("last")[i].body == samples[i].body));
    CHECK(outside->stored("last")[i].headers == samples[i].headers);
  }
}

TEST_CASE("a route that starts at the newest message skips the backlog") {
  IN_EACH_OF(each_broker_once());
  rig.put({cue(1)});
  rig.start({.source = "start: newest"}).wait_ready();
  rig.put({cue(2)});
  CHECK(numbers(rig.outputs_when_drained()) == Numbers{2});
}

TEST_CASE("a handler's outputs reach each of its slots") {
  IN_EACH_DIRECTION;
  rig.put(cues(0, 500, 7, R"("outputs":3)"));
  rig.start({.handler = "puppet_pair",
             .settings = "workers: 4",
             .more_slots = "side: {" + rig.at_destination("side") + "}"});
  CHECK(audit(rig.outputs_when_drained(), 500, 0, 3) == "");
  CHECK(audit(rig.destination().stored("side"), 500, 0, 3) == "");
}

TEST_CASE("a batch spreads over all workers") {
  IN_EACH_OF(each_broker_once());
  const TempFolder gates;
  rig.put(cues(0, 4, 4, gated(gates)));
  const auto& daemon = rig.start({.handler = "puppet", .settings = "workers: 4"});

  for (int n = 0; n < 4; ++n) REQUIRE(eventually([&] { return runs_of(n, daemon.log()).size() == 1; }));
  CHECK(rig.outputs().empty());
  gates.write("open", "");
  CHECK(audit(rig.outputs_when_drained(), 4, 0) == "");
}

TEST_CASE("messages of one key run one at a time, while other keys pass") {
  IN_EACH_OF(each_broker_once());
  const TempFolder gates;
  rig.put({cue(1, "a", gated(gates)), cue(2, "a", R"("trace":true)"), cue(3, "b")});
  const auto& daemon = rig.start({.handler = "puppet", .keyed = true, .settings = "workers: 4"});

  REQUIRE(eventually([&] { return numbers(rig.outputs()) == Numbers{3}; }));
  CHECK(runs_of(2, daemon.log()).empty());
  gates.write("open", "");
  CHECK(numbers(rig.outputs_when_drained()) == Numbers{3, 1, 2});
}

TEST_CASE("an output's partition is the key, a fixed name or a path") {
  IN_EACH_OF(directions_named({"stream-queue", "queue-queue", "stream-remote"}));
  rig.put({cue(1, "a", R"("to":"b")")});
  rig.start({.keyed = true,
             .more_slots = fmt::format("fixed: {{{}, partition: all}}, by: {{{}, partition_by: body.to}}",
                                       rig.at_destination("fixed"), rig.at_destination("by"))});
  CHECK(rig.outputs_when_drained().at(0).partition == "a");
  CHECK(rig.destination().stored("fixed").at(0).partition == "all");
  CHECK(rig.destination().stored("by").at(0).partition == "b");
}

TEST_CASE("two daemons share a route without repeating a message") {
  IN_EACH_DIRECTION;
  const Route route{.handler = "puppet", .keyed = true, .settings = "workers: 2, batch: 50"};
  const auto& first = rig.start(route);
  const auto& second = rig.start(route);
  first.wait_ready();
  second.wait_ready();
  for (int round = 0; round < 10; ++round) rig.put(cues(round * 300, 300, 20));
  CHECK(audit(rig.outputs_when_drained(), 3'000, 20) == "");
  CHECK(eventually([&] { return first.settled("r", "ack") + second.settled("r", "ack") == 3'000; }));
}

TEST_CASE("two daemons both work on a stream that has no key") {
  Rig rig(stream_site(), nullptr);
  const auto& first = rig.start({});
  const auto& second = rig.start({});
  long long sent = 0;
  REQUIRE(eventually([&] {
    rig.put(cues(std::exchange(sent, sent + 3'000), 3'000));
    return first.settled("r", "ack") > 0 && second.settled("r", "ack") > 0;
  }));
  CHECK(audit(rig.outputs_when_drained(), sent, 0) == "");
}

}  // namespace ackbridge::test
