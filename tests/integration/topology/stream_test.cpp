// What a daemon makes of a stream's entries, and of a server's settings.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <set>

#include "support/redis_tls.h"
#include "support/sites/cue.h"
#include "support/sites/rig.h"
#include "unit/payload/generator.h"

namespace ackbridge::test {
namespace {

std::string through_queue(const std::string& redis, const Site& queue, std::string_view format) {
  return fmt::format(R"(
brokers: {{r: {}, q: {}}}
routes:
  there: {{source: {{broker: r, stream: in}}, out: {{main: {{broker: q, queue: between}}}}}}
  back: {{source: {{broker: q, queue: between}}, out: {{main: {{broker: r, stream: out, format: {}}}}}}}
)",
                     redis, queue.settings(Via::direct), format);
}

}  // namespace

TEST_CASE("any body and headers survive stream, queue, stream byte for byte") {
  Generator generator;
  const auto redis = stream_site();
  const auto queue = queue_site();
  std::vector<Sample> samples(2000);
  for (Sample& sample : samples) {
    const size_t kind = generator.below(4);
    sample.body = kind == 0 ? generator.bytes() : kind == 1 ? generator.damaged_json() : generator.json();
    for (size_t left = generator.below(4); left > 0; --left) {
      sample.headers.emplace_back(
          generator.below(2) == 0 ? generator.bytes() : generator.pick({"a", "A", "base64", "h:"}),
          generator.below(2) == 0 ? generator.bytes() : generator.json(1));
    }
  }
  redis->put("in", samples);
  const Daemon daemon(through_queue(redis->settings(Via::direct), *queue, "auto"));
  INFO("seed ", Generator::seed(), "\n", daemon.log());
  REQUIRE(eventually([&] { return redis->stored("out").size() >= samples.size(); }));
  const auto& outputs = redis->stored("out");
  REQUIRE(outputs.size() == samples.size());
  for (size_t index = 0; index < samples.size(); ++index) {
    REQUIRE(outputs[index].body == samples[index].body);
    REQUIRE(outputs[index].headers == samples[index].headers);
  }
}

// FastStream is not among the project's tools.
TEST_CASE("FastStream reads what it wrote, after a way through the queue" *
          doctest::skip(std::getenv("ACKBRIDGE_FASTSTREAM_PYTHON") == nullptr)) {
  const RedisServer redis;
  const auto queue = queue_site();
  const Daemon daemon(through_queue(fmt::format("{{url: '{}'}}", redis.url()), *queue, "faststream"));
  const Finished python = run({{std::getenv("ACKBRIDGE_FASTSTREAM_PYTHON"),
                                source_path("tests/integration/topology/round_trip.py"), redis.url()}});
  CHECK_MESSAGE(python.status == 0, python.errors, daemon.log());
  // ackbridge has understood the frames, not passed them on.
  const std::string& payload = queue->stored("between").at(0).body;
  CHECK_MESSAGE((payload.contains(R"("city":"Tromsø")") && payload.contains(R"("id":7)")), payload);
}

TEST_CASE("a damaged frame and an output without fields are dead-lettered alone, with the reason") {
  const auto server = std::make_shared<RedisServer>();
  Rig rig(stream_site(server), nullptr);
  rig.put({cue(0), {"{}"}});
  server->client().add("in", {{"__data__", "\211BIN\r\n\032\n"}});
  rig.put({cue(1)});
  rig.start({.slot = "format: fields"});
  CHECK(rig.outputs_when_drained().size() == 2);
  const auto letters = rig.dead_letters();
  REQUIRE(letters.size() == 2);
  CHECK(letters[0].reason.contains("a stream entry needs a field"));
  CHECK(letters[1].reason.contains("the FastStream frame is damaged"));
}

TEST_CASE("a server that takes connections and refuses commits is tried ever more slowly") {
  const auto server = std::make_shared<RedisServer>();
  Rig rig(stream_site(server), nullptr);
  INFO(rig.logs());
  server->call({"SET", "out", "x"});
  rig.put(cues(0, 3));
  const auto start = std::chrono::steady_clock::now();
  const Daemon& daemon = rig.start({});
  REQUIRE(eventually([&] { return daemon.metric("ackbridge_takeovers_total") >= 6; }));
  // The pauses double from 20 ms. A slow machine only adds to them.
  CHECK(std::chrono::steady_clock::now() - start > 1s);
  CHECK(!daemon.ready());
  server->call({"DEL", "out"});
  CHECK(audit(rig.outputs_when_drained(), 3, 1) == "");
}

TEST_CASE("kills leave no entries, consumer names, permits or receipts behind on two servers") {
  const auto server = std::make_shared<RedisServer>();
  Rig rig(stream_site(server), stream_site());
  INFO(rig.logs());
  Daemon& daemon = rig.start({.source = "trim: consumed, receipt_grace: 100ms"});
  for (long long round = 0; round < 5; ++round) {
    rig.put(cues(round * 1000, 1000));
    REQUIRE(eventually([&] { return std::ssize(rig.outputs()) > round * 1000; }));
    daemon.kill();
    daemon.start();
  }
  CHECK(audit(rig.outputs_when_drained(), 5000, 1) == "");
  CHECK(eventually([&] {
    // The running daemon's name, and the epoch for entries that wait.
    std::set<std::string> owners;
    for (const RedisReply& consumer : server->call({"XINFO", "CONSUMERS", "in", "r"}).items) {
      const std::string& name = consumer.field("name").text;
      owners.insert(name.substr(name.find(':')));
    }
    const Traces far = rig.destination().traces();
    return rig.source().traces().consumer_names == 1 && far.signers == 1 && far.receipts == 0 &&
           server->client().length("in") == 0 && owners.size() == 2;
  }));
  CHECK(!rig.logs().contains("vanished"));
}

TEST_CASE(
    "an evicting server is named at the start, and trimmed entries in the log, a metric and the status" *
    doctest::skip(is_redis_6())) {
  const auto server = std::make_shared<RedisServer>(Words{"--maxmemory-policy", "allkeys-lru"});
  Rig rig(stream_site(server), nullptr);
  INFO(rig.logs());
  const Daemon& daemon = rig.start({});
  daemon.wait_ready();
  CHECK(daemon.log().contains("allkeys-lru"));
  const Words add{"XADD", "in", "MAXLEN", "1", "*", "a", "b"};
  server->client().pipeline({{"MULTI"}, add, add, add, {"EXEC"}});
  CHECK(eventually([&] { return daemon.metric("ackbridge_vanished_total") == 2; }));
  CHECK(daemon.log().contains("vanished, 2 unread"));
  const Finished status = run({{build_path("ackbridge"), "status", "-c", daemon.config_path()},
                               {fmt::format("ADMIN_PORT={}", daemon.admin_port())}});
  CHECK_MESSAGE(status.output.contains("removed before"), status.output, status.errors);
}

TEST_CASE("`check --connect` reports over TLS what endangers the guarantee") {
  const Certificates certificates;
  const uint16_t port = free_port();
  RedisServer server(certificates.server_arguments(port));
  const TempFolder folder;
  const std::string config = folder.write("a.yaml", fmt::format(R"(
brokers: {{r: {{url: "rediss://localhost:{}", tls: {{ca_file: "{}"}}}}}}
routes: {{r: {{source: {{broker: r, stream: in}}, out: {{main: {{broker: r, stream: out}}}}}}}}
)",
                                                                port, certificates.path("ca.crt")));
  const Command check{{build_path("ackbridge"), "check", "--connect", "-c", config}};
  CHECK(run(check).status == 0);
  server.call({"SET", "out", "x"});
  server.call({"ACL", "SETUSER", "default", "-xclaim"});
  const Finished checked = run(check);
  CHECK(checked.status == 1);
  for (const char* words : {"appendonly yes", "key `out` is a string", "may not run XCLAIM"}) {
    CHECK_MESSAGE(checked.errors.contains(words), checked.errors);
  }
}

}  // namespace ackbridge::test
