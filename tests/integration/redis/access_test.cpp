// The ways to reach a server, and what an inspection finds there.
#include <fmt/format.h>

#include <future>

#include "fixture.h"
#include "support/redis_acl.h"
#include "support/redis_tls.h"
#include "support/sentinel.h"

namespace ackbridge::test {
namespace {

using Topology = config::Redis::Topology;

void check_forwards(RedisFixture& fixture, const config::Redis& settings) {
  fixture.connect(settings);
  const std::string body(100'000, 'x');
  fixture.add_keyed("k", body);
  const size_t before = fixture.redis.length("out");
  Consumer consumer = fixture.open(std::to_string(before));
  must(consumer.forward(consumer.read_all(1)));
  CHECK(consumer.read(1, 20ms).empty());
  CHECK(fixture.redis.entries("out").at(before).field("_payload") == body);
}

void check_unreachable(const config::Redis& settings, const std::string& cause) {
  const std::string message = error_of(redis::make_broker("main", settings)->ping()).message;
  CHECK_MESSAGE(message.contains(cause), message);
}

std::string findings_of(RedisFixture& fixture) {
  const auto findings = fixture.broker->inspect(&fixture.subscription, {{"out"}});
  if (!findings) return "error: " + findings.error().message;
  std::string text;
  for (const Finding& finding : *findings)
    text += (finding.is_error ? "error: " : "warning: ") + finding.message + "\n";
  return text;
}

}  // namespace

TEST_CASE("TLS verifies the server's authority and name, and shows a client certificate") {
  const Certificates certificates;
  const uint16_t port = free_port();
  RedisFixture fixture(certificates.server_arguments(port));
  const std::string ca = certificates.path("ca.crt");
  const auto at = [&](const char* host, const config::Redis::Tls& tls) {
    return config::Redis{.host = host, .port = port, .tls = tls};
  };
  check_forwards(fixture, at("localhost", {ca}));
  check_unreachable(at("localhost", {}), "`tls.ca_file`");
  check_unreachable(at("127.0.0.1", {ca}), "`tls.server_name`");
  check_unreachable(at("localhost", {.ca_file = ca, .server_name = "other"}), "hostname mismatch");
  check_forwards(fixture, at("127.0.0.1", {.ca_file = ca, .server_name = "localhost"}));
  check_forwards(fixture, at("127.0.0.1", {.verify = false}));
  check_unreachable(local_settings(port), "does the server want TLS?");

  const uint16_t sentinel_port = free_port();
  Words arguments = certificates.server_arguments(sentinel_port);
  arguments.insert(arguments.begin(), "--sentinel");
  RedisServer sentinel(arguments);
  watch_primary(sentinel, port);
  check_forwards(fixture, {.tls = {{.ca_file = ca, .server_name = "localhost"}},
                           .topology = Topology::sentinel,
                           .nodes = {{"127.0.0.1", sentinel_port}},
                           .master = "main"});

  setenv("SSL_CERT_FILE", ca.c_str(), 1);  // Stands for the system's roots.
  check_forwards(fixture, at("localhost", {}));
  unsetenv("SSL_CERT_FILE");

  fixture.redis.call({"CONFIG", "SET", "tls-auth-clients", "yes"});
  check_unreachable(at("localhost", {ca}), "certificate");
  check_forwards(fixture,
                 at("localhost", {ca, certificates.path("client.crt"), certificates.path("client.key")}));
}

TEST_CASE("a server is reached through a Unix socket, and over IPv6 where the machine has it") {
  const TempFolder folder;
  RedisFixture fixture({"--unixsocket", folder.path("socket"), "--bind", "127.0.0.1", "-::1"});
  fixture.redis.call({"SELECT", "5"});
  check_forwards(fixture, {.socket_path = folder.path("socket"), .database = 5});
  if (read_file("/proc/net/if_inet6").contains(" lo\n")) {
    check_forwards(fixture, {.host = "::1", .port = fixture.server.port(), .database = 5});
  }
}

TEST_CASE("sentinels have credentials of their own, and one that is down is passed over") {
  RedisFixture fixture({"--requirepass", "of-redis"});
  RedisServer sentinel({"--sentinel", "--requirepass", "of-admin"});
  watch_primary(sentinel, fixture.server.port());
  sentinel.call(
      {"ACL", "SETUSER", "asker", "on", ">of-sentinel", "+ping", "+sentinel|get-master-addr-by-name"});
  config::Redis settings{.password = "of-redis",
                         .topology = Topology::sentinel,
                         .nodes = {{"127.0.0.1", free_port()}, {"127.0.0.1", sentinel.port()}},
                         .master = "main",
                         .sentinel_user = "asker",
                         .sentinel_password = "of-sentinel"};
  check_forwards(fixture, settings);

  settings.master = "other";
  check_unreachable(settings, "knows no master `other`");
  settings.sentinel_password = "of-redis";
  check_unreachable(settings, "WRONGPASS");
  check_unreachable({.host = "127.0.0.1", .port = sentinel.port(), .password = "of-admin"},
                    "this is a sentinel");

  // With no sentinel there is no failover either, so the last primary stands.
  sentinel.kill();
  fixture.add(1);
  CHECK(fixture.open("late").read().size() == 1);
}

TEST_CASE_FIXTURE(RedisFixture, "a primary that has become a replica is left, even while Sentinel names it") {
  RedisServer sentinel({"--sentinel"});
  watch_primary(sentinel, server.port());
  connect({.topology = Topology::sentinel, .nodes = {{"127.0.0.1", sentinel.port()}}, .master = "main"});
  add(1);
  Consumer first = open("a");
  const Inputs inputs = first.read();
  const auto publisher = broker->make_publisher({{"out"}});
  const Outbox outputs = outbox_of(*broker, {"out"}, {"1"});
  must(publisher->send(outputs));
  RedisServer successor;

  SUBCASE("it is told first") {
    redis.call({"REPLICAOF", "127.0.0.1", std::to_string(free_port())});
    CHECK(error_of(first.forward(inputs)).message.contains("READONLY"));
    CHECK(error_of(publisher->send(outputs)).message.contains("READONLY"));
    CHECK(
        error_of(broker->make_source(subscription, {})->open("b", "")).message.contains("read-only replica"));
    watch_primary(sentinel, successor.port());
  }
  SUBCASE("it still takes writes") {
    watch_primary(sentinel, successor.port());
    must(broker->ping());
    CHECK(error_of(first.forward(inputs)).message.contains("another primary"));
  }
  must(publisher->send(outputs));
  CHECK(successor.client().length("out") == 1);
  CHECK(redis.length("out") == 1);
}

TEST_CASE("a replica that has shown itself must confirm what a sink writes") {
  SentinelGroup group;
  config::Redis settings = local_settings(group.primary().port());
  const auto broker = redis::make_broker("main", settings);
  const auto sink = broker->make_sink({{"out"}});
  const Outbox outputs = outbox_of(*broker, {"out"}, {"1"});
  must(sink->open("a", {"epoch", "", "one"}));
  REQUIRE(eventually([&] { return sink->commit(outputs, {1, "x"}).has_value(); }));
  CHECK(group.replica().client().length("out") == group.primary().client().length("out"));

  group.cut_off_replica();
  CHECK(error_of(sink->commit(outputs, {2, "x"})).message.contains("0 of 1 replicas"));
  settings.min_replicas = 0;
  must(redis::make_broker("main", settings)->make_sink({{"out"}})->open("b", {"epoch", "", "one"}));
}

TEST_CASE("after a promotion, a replica must confirm from the first write that follows its return") {
  SentinelGroup group;
  RedisServer& promoted = group.replica();
  promoted.call({"REPLICAOF", "NO", "ONE"});
  const auto broker = redis::make_broker("main", local_settings(promoted.port()));
  const auto sink = broker->make_sink({{"out"}});
  const Outbox outputs = outbox_of(*broker, {"out"}, {"1"});
  must(sink->open("a", {"epoch", "", "one"}));
  must(sink->commit(outputs, {1, "x"}));

  group.primary().call({"REPLICAOF", "127.0.0.1", std::to_string(promoted.port())});
  REQUIRE(eventually([&] { return promoted.call({"INFO", "replication"}).text.contains("state=online"); }));
  group.primary().process().signal(SIGSTOP);
  CHECK(error_of(sink->commit(outputs, {2, "x"})).message.contains("0 of 1 replicas"));
}

// Redis 6 cannot be made to answer this early in its loading.
TEST_CASE("a server that is loading its data is an outage" * doctest::skip(is_redis_6())) {
  RedisFixture fixture({"--key-load-delay", "20000", "--loading-process-events-interval-bytes", "1024",
                        "--rdbcompression", "no"});
  std::vector<Words> commands;
  while (commands.size() < 3000)
    commands.push_back({"SET", std::to_string(commands.size()), std::string(1024, 'x')});
  fixture.redis.pipeline(commands);
  fixture.redis.call({"SAVE"});
  fixture.server.stop();
  auto starting = std::async(std::launch::async, [&] { fixture.server.start(); });
  CHECK(eventually([&] {
    const auto opened = fixture.broker->make_source(fixture.subscription, {})->open("a", "");
    return !opened && opened.error().fault == Fault::outage && opened.error().message.contains("LOADING");
  }));
  RedisClient(fixture.server.port()).call({"CONFIG", "SET", "key-load-delay", "0"});
  starting.get();
  must(fixture.broker->ping());
}

TEST_CASE_FIXTURE(RedisFixture,
                  "an inspection finds eviction, lack of persistence and wrong types, and changes nothing") {
  CHECK(findings_of(*this).starts_with("warning: broker `main`: persistence"));
  redis.call({"CONFIG", "SET", "appendonly", "yes"});
  CHECK(findings_of(*this) == "");
  CHECK(redis.call({"DBSIZE"}).integer == 0);

  redis.call({"CONFIG", "SET", "maxmemory-policy", "allkeys-lru"});
  for (const char* key : {"in", "out", "in:dead:g"}) redis.call({"SET", key, "x"});
  const std::string findings = findings_of(*this);
  CHECK(findings.contains("`maxmemory-policy allkeys-lru`"));
  for (const char* key : {"in", "out", "in:dead:g"}) {
    CHECK(findings.contains(fmt::format("error: broker `main`: key `{}` is a string", key)));
  }
}

TEST_CASE_FIXTURE(RedisFixture, "the manual's privileges are enough, and an inspection misses none of them") {
  const Words rules = documented_rules();
  REQUIRE(rules.size() > 20);
  Words command{"ACL", "SETUSER", "u", "on", ">p", "~in", "~in:dead:*", "~out", "~ackbridge:*"};
  command.insert(command.end(), rules.begin(), rules.end());
  redis.call(command);
  redis.call({"SELECT", "1"});
  const config::Redis settings{
      .host = "127.0.0.1", .port = server.port(), .user = "u", .password = "p", .database = 1};
  connect(settings);
  subscription.trim_consumed = true;
  use_keys();

  for (const char* body : {"1", "2", "3"}) add_keyed("k", body);
  Consumer first = open("a");
  must(first.settle(first.read(1), Kind::retry));
  const Inputs held = first.read_all(1);
  Consumer second = open("b");
  second.take_over(must(second->holders()).at(0).name);
  CHECK(error_of(first.forward(held)).fault == Fault::fenced);
  must(second.settle(second.read_all(1), Kind::dead_letter));
  const auto console = must(broker->make_console(subscription));
  must(console->replay(Words{must(console->dead_letters("", 1)).at(0).id}));
  for (int count = 0; count < 3; ++count) must(second.forward(second.read_all(1)));
  second.read(1, 20ms);
  must(second->renew());
  must(second->survey());
  must(second->progress());
  must(second->close());
  must(console->rewind(Oldest{}));
  const auto sink = broker->make_sink({{"out"}});
  must(sink->open("a", first.tenure));
  must(sink->commit(outbox_of(*broker, {"out"}, {"4"}), {1, "x"}));
  must(sink->signers());
  must(sink->receipts("a", 0, 1));
  must(sink->discard("a", 1));
  must(sink->purge(first.tenure.epoch));
  CHECK(redis.length("out") == 4);
  CHECK(redis.call({"ACL", "LOG"}).items.empty());
  CHECK(!findings_of(*this).contains("error"));

  for (const std::string& rule : rules) {
    redis.call({"ACL", "SETUSER", "u", "-" + rule.substr(1)});
    CHECK_MESSAGE(findings_of(*this).contains("error"), rule);
    redis.call({"ACL", "SETUSER", "u", rule});
  }
  redis.call({"ACL", "SETUSER", "u", "resetkeys", "~in*", "~ackbridge:*"});
  CHECK(findings_of(*this).contains("on key `out`"));
}

}  // namespace ackbridge::test
