// Retries, and the order of a key's entries.
#include <future>
#include <map>
#include <random>

#include "fixture.h"

namespace ackbridge::test {

TEST_CASE_FIXTURE(RedisFixture, "a retry that falls due ends a read that is waiting") {
  add(1);
  Consumer consumer = open("a");
  const Inputs inputs = consumer.read();
  auto reading = std::async(std::launch::async, [&] { return consumer->read(10, 1000, patience); });
  REQUIRE(eventually([&] { return redis.call({"INFO", "clients"}).text.contains("blocked_clients:1"); }));
  const auto start = Clock::now();
  must(consumer.settle(inputs, Kind::retry, 50ms));
  const auto batch = must(reading.get());
  CHECK(Clock::now() - start >= 50ms);
  REQUIRE(batch->inputs.size() == 1);
  CHECK(batch->inputs[0].failures == 1);
}

TEST_CASE_FIXTURE(RedisFixture, "a key's later entries wait in Redis behind its retry, and others pass") {
  use_keys();
  add_keyed("k", "1");
  add_keyed("k", "2");
  Consumer first = open("a");
  const Inputs inputs = first.read();
  must(first.settle({inputs[0]}, Kind::retry, 1h));
  // It dies before it gives back the second.
  Consumer second = open("b");
  CHECK(!must(second->lead()));
  second.take_over("a");
  add_keyed("k", "3");
  add_keyed("other", "4");
  const Inputs passed = second.read_all(1);
  CHECK(bodies_of(passed) == Words{"4"});
  must(second.settle(passed, Kind::ack));
  CHECK(second.read().empty());

  const std::string due = "ackbridge:{in}:in:g:due";
  redis.call({"ZADD", due, "0", redis.call({"ZRANGE", due, "0", "0"})[0].text});
  const Inputs head = second.read_all(2);
  REQUIRE(bodies_of(head) == Words{"1", "2"});
  CHECK(head[0]->failures == 1);
  CHECK(head[1]->failures == 0);
  CHECK(second.read().empty());

  // What it had taken from the line is older than what is left there.
  Consumer third = open("c");
  third.take_over("b");
  const Inputs adopted = third.read();
  CHECK(bodies_of(adopted) == Words{"1", "2"});
  CHECK(third.read().empty());
  must(third.settle(adopted, Kind::ack));
  CHECK(bodies_of(third.read_all(1)) == Words{"3"});
  // Only the member that keeps each set from being empty is left.
  for (const std::string& key : Words{due, "ackbridge:{in}:in:g:lines"})
    CHECK(redis.call({"ZCARD", key}).integer == 1);
}

TEST_CASE_FIXTURE(RedisFixture, "keys keep their order through random reads, retries and crashes") {
  use_keys();
  constexpr int total = 600;
  std::mt19937 random(7);
  std::map<std::string, Words> sent;
  std::map<std::string, Words> acked;
  for (int number = 0; number < total; ++number) {
    const std::string key = std::to_string(random() % 5);
    add_keyed(key, sent[key].emplace_back(std::to_string(number)));
  }

  int done = 0;
  const auto deadline = Clock::now() + patience;
  for (int life = 0; done < total; ++life) {
    Consumer consumer = open(std::to_string(life));
    for (const Holder& holder : must(consumer->holders())) consumer.take_over(holder.name);
    std::deque<const Input*> unsettled;
    while (done < total && random() % 60 != 0) {
      REQUIRE(Clock::now() < deadline);
      if (unsettled.empty() || random() % 4 == 0) {
        for (const Input* input : consumer.read(1 + random() % 8, 1ms)) unsettled.push_back(input);
        continue;
      }
      const Input* input = unsettled.front();
      unsettled.pop_front();
      const Kind kind = input->line->halted ? Kind::hold : random() % 10 == 0 ? Kind::retry : Kind::ack;
      input->line->halted = kind != Kind::ack;
      must(consumer.settle({input}, kind, Millis(random() % 3)));
      if (kind != Kind::ack) continue;
      acked[std::string(input->key)].emplace_back(input->message.body);
      ++done;
    }
  }
  CHECK(acked == sent);
  CHECK(redis.pending("in", "g") == 0);
}

TEST_CASE_FIXTURE(RedisFixture, "a key's long line comes back in short runs") {
  use_keys();
  for (int count = 0; count < 250; ++count) add_keyed("k", "");
  Consumer consumer = open("a");
  const Inputs inputs = consumer.read_all(250);
  must(consumer.settle({inputs.begin() + 1, inputs.end()}, Kind::hold));
  must(consumer.settle({inputs[0]}, Kind::retry));
  CHECK(ids_of(consumer.read(250, patience)) == ids_of({inputs.begin(), inputs.begin() + 100}));
}

TEST_CASE_FIXTURE(RedisFixture, "adopted entries come within the bound on bytes") {
  for (int count = 0; count < 10; ++count) redis.add("in", {{"_payload", std::string(1000, 'x')}});
  open("a").read();
  Consumer heir = open("b");
  heir.take_over("a");
  CHECK(must(heir->read(10, 2500, 0ms))->inputs.size() == 3);
  CHECK(must(heir->read(10, 0, 0ms))->inputs.size() == 1);
}

}  // namespace ackbridge::test
