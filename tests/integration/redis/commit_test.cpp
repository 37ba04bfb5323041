// Commits that Redis refuses in part, and connections that fail.
#include "fixture.h"
#include "support/ports.h"
#include "support/proxy.h"

namespace ackbridge::test {

TEST_CASE_FIXTURE(RedisFixture, "a stream that refuses its entry leaves no output and no ack, and is named") {
  redis.call({"ACL", "SETUSER", "u", "on", ">p", "~*", "+@all"});
  connect({.host = "127.0.0.1", .port = server.port(), .user = "u", .password = "p"});
  const Destinations both{{"out1"}, {"out2"}};
  add(3);
  Consumer first = open("a", both);
  size_t landed = 0;
  SUBCASE("at the first commit") {}
  SUBCASE("at a later commit") {
    must(first.forward(first.read(1)));
    redis.call({"DEL", "out2"});
    landed = 1;
  }
  const std::vector<std::pair<Words, std::string>> causes{
      {{"SET", "out2", "x"}, "it is a string"},
      {{"XADD", "out2", "18446744073709551615-18446744073709551614", "a", "b"}, "exhausted"},
      {{"ACL", "SETUSER", "u", "resetkeys", "~in", "~out1", "~ackbridge:*"}, "NOPERM"}};
  const Inputs inputs = first.read();
  for (const auto& [command, cause] : causes) {
    redis.call(command);
    const Error error = error_of(first.forward(inputs));
    CAPTURE(error.message);
    CHECK(error.fault == Fault::outage);
    CHECK(error.message.contains("`out2`"));
    CHECK(error.message.contains(cause));
    CHECK(redis.length("out1") == landed);
    CHECK(redis.pending("in", "g") == 3 - landed);
    redis.call({"DEL", "out2"});
  }

  redis.call({"ACL", "SETUSER", "u", "allkeys"});
  Consumer second = open("b", both);
  second.take_over("a");
  must(second.forward(second.read()));
  CHECK(redis.length("out1") == 3);
  CHECK(redis.length("out2") == 3 - landed);
}

TEST_CASE_FIXTURE(RedisFixture, "outputs are removed again if the ack itself is refused") {
  add(2);
  Consumer consumer = open("a");
  const Inputs inputs = consumer.read();
  redis.call({"ACL", "SETUSER", "default", "-xack"});
  CHECK(error_of(consumer.forward(inputs)).fault == Fault::outage);
  CHECK(redis.length("out") == 0);
  CHECK(redis.pending("in", "g") == 2);
}

TEST_CASE_FIXTURE(RedisFixture, "an input stays pending if its dead letter cannot be stored") {
  add(2);
  redis.call({"RPUSH", "in:dead:g", "x"});
  Consumer consumer = open("a");
  must(consumer.forward(consumer.read(1)));
  must(consumer->survey());
  CHECK(error_of(consumer.settle(consumer.read(), Kind::dead_letter))
            .message.contains("`in:dead:g`: WRONGTYPE it is a list"));
  CHECK(redis.pending("in", "g") == 1);
}

TEST_CASE_FIXTURE(RedisFixture, "a full server refuses outputs and can still be drained") {
  use_keys();
  for (const char* body : {"1", "2", "3"}) add_keyed(body, body);
  redis.call({"CONFIG", "SET", "maxmemory", "1"});
  REQUIRE(redis.try_call({"XADD", "in", "*", "a", "b"}).text.starts_with("OOM"));

  Consumer first = open("a");
  const Error error = error_of(first.forward(first.read(1)));
  CHECK(error.fault == Fault::outage);
  CHECK(error.message.contains("OOM"));

  Consumer second = open("b");
  second.take_over("a");
  must(second->renew());
  must(second.settle(second.read_all(1), Kind::retry));
  std::vector<Verdict> verdicts;
  for (const Input* input : second.read_all(3)) verdicts.push_back({input});
  must(second->settle({.verdicts = verdicts, .receipt = 1}));
  CHECK(must(second->progress()).at("b") == 1);
  CHECK(redis.pending("in", "g") == 0);
}

TEST_CASE_FIXTURE(RedisFixture, "flushing the scripts does not disturb a commit") {
  add(2);
  Consumer consumer = open("a");
  must(consumer.forward(consumer.read(1)));
  redis.call({"SCRIPT", "FLUSH"});
  must(consumer.forward(consumer.read(1)));
  CHECK(redis.length("out") == 2);
  CHECK(redis.pending("in", "g") == 0);
}

TEST_CASE_FIXTURE(RedisFixture, "a lost reply repeats and loses nothing") {
  Proxy proxy(server.port());
  connect(local_settings(proxy.port()));
  add(3);
  Consumer first = open("a");
  const Inputs inputs = first.read(1);
  SUBCASE("to a commit") {
    proxy.arm({.marker = "EXEC"});
    CHECK(error_of(first.forward(inputs)).fault == Fault::outage);
  }
  SUBCASE("to a read") {
    proxy.arm({.marker = "XREADGROUP"});
    CHECK(error_of(first->read(1, 1000, 0ms)).fault == Fault::outage);
  }
  Consumer second = open("b");
  second.take_over("a");
  must(second.forward(second.read_all(3 - redis.length("out"))));
  CHECK(second.read().empty());
  Words numbers;
  for (const StreamEntry& entry : redis.entries("out")) numbers.push_back(*entry.field("n"));
  CHECK(numbers == Words{"0", "1", "2"});
}

TEST_CASE_FIXTURE(RedisFixture, "a quiet stream is no error, and a silent server is an outage") {
  Proxy proxy(server.port());
  connect(local_settings(proxy.port()));
  Consumer consumer = open("a");
  redis.call({"CONFIG", "RESETSTAT"});
  CHECK(consumer.read(10, 1200ms).empty());
  const std::string stats = redis.call({"INFO", "stats"}).text;
  CHECK(std::stoi(stats.substr(stats.find("total_commands_processed:") + 25)) < 60);

  proxy.stall(true);
  const Error error = error_of(consumer->read(10, 1000, patience));
  CHECK(error.fault == Fault::outage);
  CHECK(error.message.contains("no answer"));
}

TEST_CASE_FIXTURE(RedisFixture, "a server that refuses for now is an outage, at the start too") {
  add(1);
  Consumer consumer = open("a");
  const Inputs inputs = consumer.read();
  std::string cause;
  std::optional<Process> script;
  SUBCASE("without replicas") {
    cause = "NOREPLICAS";
    redis.call({"CONFIG", "SET", "min-replicas-to-write", "1"});
  }
  SUBCASE("as a replica without its primary") {
    cause = "MASTERDOWN";
    redis.call({"CONFIG", "SET", "replica-serve-stale-data", "no"});
    redis.call({"REPLICAOF", "127.0.0.1", std::to_string(free_port())});
  }
  SUBCASE("in a long script") {
    cause = "BUSY";
    redis.call({"CONFIG", "SET", "lua-time-limit", "1"});
    script.emplace(
        Command{{"redis-cli", "-p", std::to_string(server.port()), "EVAL", "while true do end", "0"}});
    REQUIRE(eventually([&] { return redis.try_call({"PING"}).text.starts_with("BUSY"); }));
  }
  SUBCASE("unable to save") {
    cause = "MISCONF";
    server.folder().write("dump.rdb/in-the-way", "");
    redis.call({"CONFIG", "SET", "save", "3600 1"});
    redis.call({"BGSAVE"});
    REQUIRE(eventually([&] { return redis.try_call({"PING"}).text.starts_with("MISCONF"); }));
  }
  std::vector errors{error_of(consumer.forward(inputs))};
  // Redis 6 lets scripts write without replicas.
  if (cause != "NOREPLICAS") errors.push_back(error_of(broker->make_source(subscription, {})->open("b", "")));
  for (const Error& error : errors) {
    CAPTURE(error.message);
    CHECK(error.fault == Fault::outage);
    // Redis 6 answers PING even so, and then its role gives it away.
    CHECK((error.message.contains(cause) || (cause == "MASTERDOWN" && error.message.contains("replica of"))));
  }
}

TEST_CASE("a publisher logs in and selects its database again after the connection drops") {
  RedisFixture fixture({"--requirepass", "admin"});
  fixture.redis.call({"ACL", "SETUSER", "u", "on", ">p@ss", "~*", "+@all"});
  config::Redis settings{
      .host = "127.0.0.1", .port = fixture.server.port(), .user = "u", .password = "p@ss", .database = 3};
  fixture.connect(settings);
  const auto publisher = fixture.broker->make_publisher({{"out"}});
  const Outbox outputs = outbox_of(*fixture.broker, {"out"}, {"1", "2"});
  must(publisher->send(outputs));
  CHECK(fixture.redis.call({"CLIENT", "KILL", "USER", "u"}).integer == 1);
  must(publisher->send(outputs));
  fixture.redis.call({"SELECT", "3"});
  CHECK(fixture.redis.length("out") == 4);
  CHECK(fixture.redis.call({"DBSIZE"}).integer == 1);

  settings.password = "wrong-secret";
  fixture.connect(settings);
  const std::string message = error_of(fixture.broker->ping()).message;
  CHECK(message.contains("WRONGPASS"));
  CHECK(!message.contains("wrong-secret"));
}

TEST_CASE("a restart changes the incarnation and keeps the epoch, attempts and delays") {
  RedisFixture fixture({"--appendonly", "yes"});
  fixture.add(2);
  Consumer first = fixture.open("a");
  const Inputs inputs = first.read();
  must(first.settle({inputs[0]}, Kind::retry, 1h));
  must(first.settle({inputs[1]}, Kind::retry));
  fixture.server.restart();
  CHECK(!first->renew());

  Consumer second = fixture.open("b");
  CHECK(second.tenure.epoch == first.tenure.epoch);
  CHECK(second.tenure.incarnation != first.tenure.incarnation);
  const Input& again = *second.read_all(1)[0];
  CHECK(again.id == inputs[1]->id);
  CHECK(again.failures == 1);
  CHECK(second.read().empty());
}

TEST_CASE_FIXTURE(RedisFixture, "a sink stores outputs with their receipt, or neither") {
  const auto sink = broker->make_sink({{"out"}});
  const Outbox outputs = outbox_of(*broker, {"out"}, {"1", "2"});
  must(sink->open("a", {"epoch", "", "one"}));
  for (const uint64_t number : {1, 9, 10}) must(sink->commit(outputs, {number, std::string("\0\xff", 2)}));
  must(broker->make_sink({{"out"}})->open("ab", {"epoch", "", "two"}));
  CHECK(error_of(sink->commit(outputs, {11, "x"})).fault == Fault::fenced);
  CHECK(redis.length("out") == 6);

  const auto signers = must(sink->signers());
  REQUIRE(signers.size() == 2);
  CHECK((signers[0].name == "a" && !signers[0].permitted && signers[0].last_receipt == 10));
  CHECK((signers[1].name == "ab" && signers[1].permitted && signers[1].last_receipt == 0));
  must(sink->discard("a", 9));
  const auto receipts = must(sink->receipts("a", 0, 10));
  REQUIRE(receipts.size() == 1);
  CHECK((receipts[0].number == 10 && receipts[0].bytes == std::string("\0\xff", 2)));
  must(sink->purge("epoch"));
  CHECK(redis.call({"DBSIZE"}).integer == 1);
}

}  // namespace ackbridge::test
