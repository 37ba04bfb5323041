// Entries that ackbridge removes, and those that others do.
#include "fixture.h"

namespace ackbridge::test {

TEST_CASE_FIXTURE(RedisFixture, "nothing is trimmed by default") {
  add(3);
  Consumer consumer = open("a");
  must(consumer.forward(consumer.read()));
  must(consumer->survey());
  CHECK(redis.length("in") == 3);
}

TEST_CASE_FIXTURE(RedisFixture,
                  "`trim: consumed` removes what every group has acknowledged, and nothing else") {
  subscription.trim_consumed = true;
  const Words ids = add(450);
  redis.call({"XGROUP", "CREATE", "in", "slow", "0"});
  Consumer consumer = open("a");
  const auto left_from = [&](size_t index) {
    CHECK(consumer.vanished() == 0);
    Words left;
    for (const StreamEntry& entry : redis.entries("in")) left.push_back(entry.id);
    return left == Words(ids.begin() + static_cast<ptrdiff_t>(index), ids.end());
  };
  const Inputs inputs = consumer.read_all(400);
  must(consumer.settle({inputs.begin(), inputs.begin() + 330}, Kind::ack));
  must(consumer.settle({inputs[330]}, Kind::retry, 1h));
  must(consumer.settle({inputs.begin() + 331, inputs.end()}, Kind::ack));
  CHECK(left_from(0));

  redis.call({"XREADGROUP", "GROUP", "slow", "c", "COUNT", "150", "STREAMS", "in", ">"});
  for (size_t index = 0; index < 150; ++index) {
    if (index != 120) redis.call({"XACK", "in", "slow", ids[index]});
  }
  CHECK(left_from(120));
  redis.call({"XACK", "in", "slow", ids[120]});
  CHECK(left_from(150));
  redis.call({"XGROUP", "DESTROY", "in", "slow"});
  CHECK(left_from(330));
  redis.call({"XACK", "in", "g", ids[330]});
  CHECK(left_from(400));
  must(consumer.settle(consumer.read_all(50), Kind::ack));
  CHECK(left_from(450));

  add(2);
  redis.call({"XGROUP", "DESTROY", "in", "g"});
  CHECK(!consumer->survey());
  CHECK(redis.length("in") == 2);
}

TEST_CASE_FIXTURE(RedisFixture,
                  "unread entries that someone removes are counted, once" * doctest::skip(is_redis_6())) {
  const Words ids = add(5);
  Consumer consumer = open("a");
  must(consumer.forward(consumer.read(1)));
  uint64_t gone = 0;
  SUBCASE("by a trim") {
    redis.call({"XTRIM", "in", "MAXLEN", "1"});
    gone = 3;
  }
  SUBCASE("by a trim of everything") {
    redis.call({"XTRIM", "in", "MAXLEN", "0"});
    gone = 4;
  }
  SUBCASE("by a trim of only what was read") { redis.call({"XTRIM", "in", "MAXLEN", "4"}); }
  SUBCASE("from the middle, which leaves the lag unknown") {
    redis.call({"XDEL", "in", ids[2]});
    gone = 1;
    CHECK(!must(must(broker->make_console(subscription))->backlog()).lag);
  }
  // The read comes first, and must not hide them.
  must(consumer.forward(consumer.read()));
  CHECK(consumer.vanished() == gone);
  CHECK(redis.length("out") == 5 - gone);
  add(2);
  must(consumer.forward(consumer.read(1)));
  CHECK(consumer.vanished() == 0);
  CHECK(open("b").vanished() == 0);
}

TEST_CASE_FIXTURE(RedisFixture,
                  "a trim while no daemon runs is counted, and one before the group began is not" *
                      doctest::skip(is_redis_6())) {
  add(10);
  redis.call({"XTRIM", "in", "MAXLEN", "6"});
  Consumer first = open("a");
  must(first.forward(first.read(1)));
  CHECK(first.vanished() == 0);
  must(first->close());
  redis.call({"XTRIM", "in", "MAXLEN", "2"});
  CHECK(open("b").vanished() == 3);
}

}  // namespace ackbridge::test
