// Groups, consumers and pending entries.
#include <set>

#include "fixture.h"

namespace ackbridge::test {

TEST_CASE_FIXTURE(RedisFixture,
                  "a new group begins at the oldest entry, and an existing one stays where it is") {
  const Words ids = add(3);
  CHECK(ids_of(open("a").read()) == ids);

  subscription.group = "placed";
  redis.call({"XGROUP", "CREATE", "in", "placed", ids[1]});
  CHECK(ids_of(open("b").read()) == Words{ids[2]});
}

TEST_CASE_FIXTURE(RedisFixture, "a group that was lost starts again at the oldest entry, in a new epoch") {
  subscription.start_at_newest = true;
  add(1);
  Consumer first = open("a");
  CHECK(first.read().empty());
  SUBCASE("the stream is deleted") { redis.call({"DEL", "in"}); }
  SUBCASE("the server is flushed") { redis.call({"FLUSHALL"}); }
  SUBCASE("the server restarts empty") { server.restart(); }
  SUBCASE("the stream is deleted and the daemon restarts") {
    redis.call({"DEL", "in"});
    connect(local_settings(server.port()));
  }
  SUBCASE("someone else makes the group again") {
    redis.call({"DEL", "in"});
    redis.call({"XGROUP", "CREATE", "in", "g", "0", "MKSTREAM"});
  }
  const Words ids = add(2);
  CHECK(!first->renew());

  Consumer second = open("b");
  CHECK(second.tenure.epoch != first.tenure.epoch);
  CHECK(second.tenure.former_epochs == first.tenure.epoch);
  CHECK(!first->read(10, 1000, 0ms));
  CHECK(ids_of(second.read()) == ids);
}

TEST_CASE_FIXTURE(RedisFixture, "the epoch, pending entries and retries outlive the loss of our own keys") {
  const Words ids = add(2);
  Consumer first = open("a");
  must(first.settle({first.read()[0]}, Kind::retry, 1h));
  for (const RedisReply& key : redis.call({"KEYS", "ackbridge:*"}).items) redis.call({"DEL", key.text});

  Consumer second = open("b");
  CHECK(second.tenure.epoch == first.tenure.epoch);
  for (const Holder& holder : must(second->holders())) {
    CHECK(holder.expired);
    second.take_over(holder.name);
  }
  const Inputs inputs = second.read();
  REQUIRE(ids_of(inputs) == ids);
  CHECK(inputs[0]->failures == 1);
  CHECK(must(second->holders()).empty());
}

TEST_CASE_FIXTURE(RedisFixture, "a pending entry that was deleted is counted as gone and never handed over") {
  const Words ids = add(3);
  Consumer first = open("a");
  const Inputs inputs = first.read();
  Consumer second = open("b");
  SUBCASE("before a takeover") {
    redis.call({"XDEL", "in", ids[1]});
    second.take_over("a");
  }
  SUBCASE("after a takeover") {
    second.take_over("a");
    redis.call({"XDEL", "in", ids[1]});
  }
  SUBCASE("while it waits for a retry") {
    must(first.settle(inputs, Kind::retry));
    redis.call({"XDEL", "in", ids[1]});
  }
  const Inputs survivors = second.read_all(2);
  CHECK(ids_of(survivors) == Words{ids[0], ids[2]});
  must(second.settle(survivors, Kind::ack));
  CHECK(second.read().empty());
  CHECK(second.vanished() == 1);
  CHECK(redis.pending("in", "g") == 0);
}

TEST_CASE_FIXTURE(RedisFixture, "a large takeover skips a live owner's entries and removes the dead name") {
  const Words ids = add(11'000);
  Consumer alive = open("alive");
  alive.read_all(2000);
  open("dead").read_all(9000);

  Consumer heir = open("heir");
  heir.take_over("dead");
  const Inputs inputs = heir.read_all(9000);
  CHECK(ids_of(inputs) == Words(ids.begin() + 2000, ids.end()));
  must(heir.forward(inputs));
  must(heir->close());
  CHECK(redis.length("out") == 9000);
  CHECK(redis.pending("in", "g") == 2000);
  CHECK(consumers() == Words{"ackbridge:alive"});
}

TEST_CASE_FIXTURE(RedisFixture, "a name that closes keeps its consumer only while it holds entries") {
  const Words ids = add(10);
  Consumer first = open("a");
  first.read();
  must(first->close());
  must(open("idle")->close());
  CHECK(consumers() == Words{"ackbridge:a"});

  // The heir dies too, with some of what it adopted still unread.
  Consumer second = open("b");
  second.take_over("a");
  second.read(4);
  Consumer third = open("c");
  third.take_over("b");
  const Inputs inputs = third.read();
  CHECK(ids_of(inputs) == ids);
  must(third.settle(inputs, Kind::ack));
  must(third->close());
  CHECK(consumers().empty());
}

TEST_CASE_FIXTURE(RedisFixture,
                  "large reads are settled whole, in parts, or by an heir, and each entry once") {
  const Words ids = add(700);
  Consumer first = open("a");
  std::vector<Inputs> reads;
  while (reads.size() < 7) reads.push_back(first.read(100));
  REQUIRE(consumers().size() == 5);
  const auto part = [](const Inputs& inputs, int from, int to) {
    return Inputs(inputs.begin() + from, inputs.begin() + to);
  };

  redis.call({"CONFIG", "RESETSTAT"});
  must(first.forward(reads[1]));
  CHECK(redis.pending("in", "g") == 600);
  CHECK(redis.call({"INFO", "commandstats"}).text.contains("cmdstat_xack:calls=1,"));  // The one of no entry.
  must(first.forward(part(reads[2], 0, 40)));
  must(first.settle(part(reads[2], 40, 41), Kind::retry));
  const Inputs retried = first.read_all(1);
  must(first.forward(part(reads[2], 41, 100)));
  CHECK(redis.pending("in", "g") == 501);
  must(first.forward(retried));

  // Another program takes an entry, so the rest of its read is refused.
  redis.call({"XCLAIM", "in", "g", "other", "0", ids[350], "JUSTID"});
  CHECK(error_of(first.forward(reads[3])).fault == Fault::fenced);
  CHECK(redis.pending("in", "g") == 500);

  Consumer heir = open("b");
  for (const char* name : {"a", "other"}) heir.take_over(name);
  must(heir.forward(heir.read_all(500)));
  must(heir->close());
  CHECK(consumers().empty());
  std::set<std::string> numbers;
  for (const StreamEntry& entry : redis.entries("out")) numbers.insert(*entry.field("n"));
  CHECK(numbers.size() == 700);
  CHECK(redis.length("out") == 700);
}

TEST_CASE_FIXTURE(RedisFixture, "renewal refreshes the entries that a name holds and takes back no others") {
  subscription.lease = 300ms;
  const Words ids = add(3);
  Consumer consumer = open("a");
  const Inputs inputs = consumer.read();
  const auto pending = [&] { return redis.call({"XPENDING", "in", "g", "-", "+", "10"}); };
  for (const auto& [id, owner] : Pairs{{ids[0], "ackbridge:a"}, {ids[1], "ackbridge:a"}, {ids[2], "other"}}) {
    redis.call({"XCLAIM", "in", "g", owner, "0", id, "IDLE", "3600000", "JUSTID"});
  }
  redis.call({"XDEL", "in", ids[1]});
  must(consumer->renew());

  REQUIRE(pending().items.size() == 3);
  CHECK(pending()[0][2].integer < 3'600'000);
  CHECK(pending()[2][1].text == "other");
  // It has lost an entry that it believes to hold, so it may not commit for it.
  CHECK(error_of(consumer.forward(inputs)).fault == Fault::fenced);
  CHECK(redis.length("out") == 0);
}

TEST_CASE_FIXTURE(RedisFixture, "a revoked name neither reads nor leaves a trace of its commit") {
  add(2);
  const Words before = add(1, "out");
  Consumer stopped = open("a", {{"out"}, {"fresh"}});
  const Inputs inputs = stopped.read(1);
  CHECK(stopped.read(1).size() == 1);
  must(open("b")->revoke("a"));
  add(1);

  CHECK(error_of(stopped->read(10, 1000, 0ms)).fault == Fault::fenced);
  CHECK(error_of(stopped.forward(inputs)).fault == Fault::fenced);
  CHECK(redis.pending("in", "g") == 2);
  REQUIRE(redis.length("out") == 1);
  CHECK(redis.entries("out")[0].id == before[0]);
  CHECK(redis.call({"EXISTS", "fresh"}).integer == 0);

  subscription.name = "out";
  Consumer downstream = open("c");
  CHECK(downstream.read().size() == 1);
  CHECK(downstream.vanished() == 0);
}

TEST_CASE_FIXTURE(RedisFixture, "another program's consumer is taken over once idle, with no attempts used") {
  const Words ids = add(2);
  redis.call({"XGROUP", "CREATE", "in", "g", "0"});
  for (const char* from : {">", "0", "0"}) {
    redis.call({"XREADGROUP", "GROUP", "g", "legacy", "STREAMS", "in", from});
  }
  Consumer patient = open("patient");
  const auto holders = must(patient->holders());
  REQUIRE(holders.size() == 1);
  CHECK(holders[0].name == "legacy");
  CHECK(!holders[0].expired);
  must(patient->close());

  subscription.lease = 20ms;
  Consumer eager = open("eager");
  REQUIRE(eventually([&] { return must(eager->holders()).at(0).expired; }));
  eager.take_over("legacy");
  const Inputs inputs = eager.read();
  REQUIRE(ids_of(inputs) == ids);
  CHECK(inputs[0]->failures == 0);
  CHECK(must(eager->holders()).empty());
}

TEST_CASE_FIXTURE(RedisFixture, "an entry without the body field is dead-lettered, and its batch goes on") {
  subscription.layout.body_field = "body";
  redis.add("in", {{"body", "1"}});
  const std::string id = redis.add("in", {{"other", "2"}});
  redis.add("in", {{"body", "3"}});
  Consumer consumer = open("a");
  const Inputs inputs = consumer.read();
  REQUIRE(bodies_of(inputs) == Words{"1", "", "3"});
  CHECK(inputs[1]->fault == "the entry has no field `body`");

  must(consumer.settle({inputs[1]}, Kind::dead_letter));
  must(consumer.forward({inputs[0], inputs[2]}));
  CHECK(redis.entries("in:dead:g").at(0).fields == Pairs{{"other", "2"},
                                                         {"dead:reason", "because"},
                                                         {"dead:route", "r"},
                                                         {"dead:id", id},
                                                         {"dead:attempts", "1"}});
  CHECK(redis.pending("in", "g") == 0);
  CHECK(must(consumer->survey()).dead_letters == 1);
}

TEST_CASE_FIXTURE(RedisFixture, "forwarding keeps the order, repeats and bytes of fields") {
  subscription.needs_body = false;
  Pairs fields{{"b", "1"},    {"a", "2"}, {"b", "3"}, {"", ""}, {"%s", std::string("\0\xff\r\n", 4)},
               {"\xfe", "%s"}};
  for (int count = 0; count < 5000; ++count) fields.emplace_back("f", "v");
  redis.add("in", fields);
  open("a").read();
  Consumer heir = open("b");
  heir.take_over("a");
  redis.add("in", fields);
  must(heir.forward(heir.read_all(2)));
  CHECK(redis.entries("out").at(0).fields == fields);
  CHECK(redis.entries("out").at(1).fields == fields);
}

TEST_CASE_FIXTURE(RedisFixture,
                  "an id counts as acknowledged only once it was delivered and is not pending") {
  redis.call({"XADD", "in", "9-1", "n", "1"});
  redis.call({"XADD", "in", "18446744073709551615-10", "n", "2"});
  Consumer consumer = open("a");
  const std::vector<Position> positions{{9, 1}, {UINT64_MAX, 10}};
  must(consumer.settle(consumer.read(1), Kind::ack));
  CHECK(must(consumer->all_acknowledged(std::span(positions).first(1))));
  CHECK(!must(consumer->all_acknowledged(positions)));
  must(consumer.settle(consumer.read(1), Kind::retry));
  CHECK(!must(consumer->all_acknowledged(positions)));
  must(consumer.settle(consumer.read_all(1), Kind::ack));
  CHECK(must(consumer->all_acknowledged(positions)));
}

}  // namespace ackbridge::test
