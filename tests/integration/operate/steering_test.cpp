#include <format>

#include "operator.h"

namespace ackbridge::test {
namespace {

Direction each_source() {
  std::string name;
  for (const char* each : {"stream-queue", "queue-stream", "remote-stream"}) {
    SUBCASE(each) { name = each; }
  }
  return direction_named(name);
}

}  // namespace

TEST_CASE("dead letters are listed, replayed once to their route alone, and purged") {
  Rig rig(each_source());
  INFO(rig.logs());
  Site& source = rig.source();
  const std::string bystander =
      fmt::format("  bystander: {{source: {{broker: near, {}}}, out: {{main: {{{}}}}}}}\n",
                  source.place("in"), rig.at_destination("copies"));
  Daemon daemon(rig.config({.handler = "puppet"}) + bystander);
  INFO(daemon.log());
  rig.put(cues(0, 50, 5, R"("act":"dead_letter")"));
  REQUIRE(eventually([&] { return rig.dead_letters().size() == 50; }));

  const Finished page = command(daemon, {"dlq", "list", "r", "-n", "30", "--json"});
  CHECK(occurrences(page.output, R"("reason":"the cue says so")") == 30);
  REQUIRE(page.errors.starts_with("30 of 50 dead letters; for the next: --after "));
  std::string after = page.errors.substr(page.errors.rfind(' ') + 1);
  after.pop_back();
  CHECK(occurrences(output_of(daemon, {"dlq", "list", "r", "-n", "30", "--after", after}), "reason:") == 20);

  // They fail again, and the command still ends.
  CHECK(output_of(daemon, {"dlq", "replay", "r"}) == "replayed 50 dead letters\n");
  REQUIRE(eventually([&] { return daemon.settled("r", "dead_letter") == 100; }));

  const std::string id = string_in(output_of(daemon, {"dlq", "list", "r", "--json"}), "id");
  check_refusal(command(daemon, {"dlq", "purge", "r"}), "--yes");
  check_refusal(command(daemon, {"dlq", "purge", "r"}, "n\n"), "nothing was done");
  CHECK(output_of(daemon, {"dlq", "purge", "r", id, "--json"}, "y\n") == "{\"purged\":1}\n");
  check_refusal(command(daemon, {"dlq", "replay", "r", id}), "no dead letter for 1 id");
  REQUIRE(rig.dead_letters().size() == 49);
  CHECK(daemon.get("/api/routes/r/dead-letters?after=nonsense").status == 400);

  daemon.configure(rig.config({}) + bystander);
  REQUIRE(eventually([&] { return occurrences(daemon.log(), "route `r`: running") == 2; }));
  // Two operators at once.
  Finished rival;
  std::jthread other([&] { rival = command(daemon, {"dlq", "replay", "r", "--json"}); });
  const std::string own = output_of(daemon, {"dlq", "replay", "r", "--json"});
  other.join();
  CHECK(number_in(own, "replayed") + number_in(rival.output, "replayed") == 49);
  REQUIRE(eventually([&] { return daemon.settled("r", "ack") == 49; }));
  CHECK(audit(rig.outputs(), 50, 0) == "of 50: 1 lost, 0 duplicated, 0 out of order");
  CHECK(rig.dead_letters().empty());
  REQUIRE(eventually([&] { return source.drained("in", "bystander"); }));
  CHECK(audit(rig.destination().stored("copies"), 50, 0).empty());
}

TEST_CASE("a pause holds at once and outlasts a restart") {
  Rig rig(each_source());
  INFO(rig.logs());
  Daemon& daemon = rig.start({});
  daemon.wait_ready();
  CHECK(output_of(daemon, {"pause", "r"}) == "route `r` is paused\n");
  rig.put(cues(0, 10));
  REQUIRE(daemon.stop() == 0);

  const Finished offline = command(daemon, {"status", "--json"});
  CHECK(offline.errors.contains("no daemon was reached"));
  CHECK(offline.output.contains(R"("state":"paused","lag":10,"pending":0)"));
  CHECK(command(daemon, {"status", "--ready"}).status == 1);

  daemon.start();
  daemon.wait_ready();
  CHECK(daemon.metric("ackbridge_route_paused") == 1);
  CHECK(output_of(daemon, {"status", "--ready"}).contains("r      paused  10   0        0      0"));
  CHECK(rig.outputs().empty());
  output_of(daemon, {"resume", "r"});
  CHECK(audit(rig.outputs_when_drained(), 10, 1).empty());
}

TEST_CASE("replay handles old messages again, from the oldest, an id or a time") {
  Rig rig(each_source());
  INFO(rig.logs());
  Daemon& daemon = rig.start({});
  rig.put(cues(0, 3));
  REQUIRE(rig.outputs_when_drained().size() == 3);
  const std::string third = output_of(daemon, {"tail", "r", "-n", "1", "--json"});
  const auto has_passed = [&](const std::string& sample) {
    const auto now = std::chrono::floor<Millis>(std::chrono::system_clock::now());
    return std::format("{:%FT%TZ}", now) > string_in(sample, "time");
  };
  REQUIRE(eventually([&] { return has_passed(third); }));
  rig.put(cues(3, 1));
  REQUIRE(rig.outputs_when_drained().size() == 4);
  const std::string fourth = output_of(daemon, {"tail", "r", "-n", "1", "--json"});

  check_refusal(command(daemon, {"replay", "r", "--from", "oldest"}), "--yes");
  check_refusal(command(daemon, {"replay", "r", "--from", "2027-01-31 12:00", "--yes"}), "zone");
  for (const std::string& from : {std::string("oldest"), string_in(third, "id"), string_in(fourth, "time")}) {
    output_of(daemon, {"replay", "r", "--from", from, "--yes"});
    rig.outputs_when_drained();
  }
  CHECK(numbers(rig.outputs()) == Numbers{0, 1, 2, 3, 0, 1, 2, 3, 2, 3, 3});
}

TEST_CASE("send and tail work on every broker, and tail consumes nothing") {
  Rig rig(each_source());
  Daemon& daemon = rig.start({});
  daemon.wait_ready();
  output_of(daemon, {"pause", "r"});
  CHECK(output_of(daemon, {"send", "near:in", "[1,2]", "-H", "a=b=c", "\x1b[2J\xff"}) ==
        "sent 2 messages to `in`\n");
  CHECK(output_of(daemon, {"send", "r", "--json"}, "\xef\xbb\xbf{\"n\":1}\r\n\r\n{\"n\":2}") ==
        "{\"sent\":2}\n");

  const std::string all = output_of(daemon, {"tail", "near:in", "--json"});
  CHECK(occurrences(all, "\n") == 4);
  CHECK(all.contains(R"("headers":{"a":"b=c"},"size":5,"body":"[1,2]")"));
  CHECK(all.contains(R"("body":{"base64":"G1sySv8="})"));
  CHECK(all.contains(R"("headers":{},"size":7,"body":"{\"n\":1}")"));
  CHECK(!output_of(daemon, {"tail", "r"}).contains('\x1b'));

  const Process follower(
      {.arguments = {build_path("ackbridge"), "tail", "r", "-f", "-n", "1", "-c", daemon.config_path()},
       .environment = {"ADMIN_PORT=1"}});
  REQUIRE(eventually([&] { return follower.output().contains(R"({"n":2})"); }));
  rig.put(cues(3, 1));
  CHECK(eventually([&] { return follower.output().contains(R"({"n":3,)"); }));
  output_of(daemon, {"resume", "r"});
  CHECK(rig.outputs_when_drained().size() == 5);
}

TEST_CASE("a command's mistake is named") {
  Rig rig(direction_named("stream-stream"));
  Daemon& daemon = rig.start({});
  check_refusal(command(daemon, {"pause", "rr"}), "there is no route `rr`");
  check_refusal(command(daemon, {"tail", "in"}), "like `near:orders`");
  check_refusal(command(daemon, {"send", "r", "-H", "name", "x"}), "NAME=VALUE");
  check_refusal(command(daemon, {"send", "r", "--id", "7", "x"}), "only to a queue");
  CHECK(command(daemon, {"send", "r", "--partiton", "p", "x"}).status == 2);
  CHECK(rig.source().stored("in").empty());
}

TEST_CASE("a route that lists several streams reads, reports and steers them as one") {
  const auto site = stream_site();
  Daemon daemon(fmt::format(R"(
brokers: {{redis: {}}}
plugins: {}
routes:
  r:
    source: {{broker: redis, stream: [a, b]}}
    handler: puppet
    out: {{main: {{broker: redis, stream: [a-out, b-out]}}}}
)",
                            site->settings(Via::direct), Route().plugins));
  INFO(daemon.log());
  for (const char* stream : {"a", "b"}) {
    site->put(stream, cues(0, 3));
    site->put(stream, cues(3, 2, 1, R"("act":"dead_letter")"));
  }
  REQUIRE(eventually([&] { return daemon.metric("ackbridge_dead_letters") == 4; }));
  CHECK(occurrences(daemon.get("/metrics").body, "ackbridge_pending{") == 1);
  CHECK(daemon.settled("r", "ack") == 6);
  CHECK(numbers(site->stored("b-out")) == Numbers{0, 1, 2});
  CHECK(output_of(daemon, {"check"}).contains("1 broker and 1 route"));

  const std::string listed = output_of(daemon, {"dlq", "list", "r", "--json"});
  CHECK(occurrences(listed, "@a\"") == 2);
  CHECK(occurrences(listed, "@b\"") == 2);
  check_refusal(command(daemon, {"dlq", "replay", "r", "1-1"}), "ID@STREAM");
  CHECK(output_of(daemon, {"dlq", "purge", "r", "--yes", string_in(listed, "id")}) ==
        "purged 1 dead letter\n");
  CHECK(output_of(daemon, {"dlq", "purge", "r", "--yes"}) == "purged 3 dead letters\n");
}

}  // namespace ackbridge::test
