// What an operator does to a stream's route.
#include "fixture.h"

namespace ackbridge::test {
namespace {

struct ConsoleFixture : RedisFixture {
  Words dead_letter_ids() {
    Words ids;
    for (const DeadLetter& letter : must(console->dead_letters("", 10'000))) ids.push_back(letter.id);
    return ids;
  }

  std::unique_ptr<Console> console = must(broker->make_console(subscription));
};

}  // namespace

TEST_CASE_FIXTURE(ConsoleFixture,
                  "the backlog is counted with or without a group, and looking creates nothing") {
  CHECK(must(console->backlog()).lag == 0);
  CHECK(must(console->dead_letters("", 10)).empty());
  CHECK(must(console->follow(10)).empty());
  CHECK(error_of(console->rewind(Oldest{})).fault == Fault::rejected);
  CHECK(redis.call({"DBSIZE"}).integer == 0);

  redis.call({"XADD", "in", "1000-0", "n", "old"});
  add(4);
  CHECK(must(console->backlog()).lag == 5);
  open("a").read(2);
  const Backlog backlog = must(console->backlog());
  CHECK(backlog.lag == (is_redis_6() ? std::nullopt : std::optional<uint64_t>(3)));
  CHECK(backlog.pending == 2);
  CHECK(backlog.oldest_pending > 24h);
}

TEST_CASE_FIXTURE(ConsoleFixture, "a pause is seen by every survey, and outlasts a rewind") {
  must(console->set_paused(true));
  CHECK(must(open("a")->survey()).paused);
  must(console->rewind(Oldest{}));
  Consumer consumer = open("b");
  CHECK(must(consumer->survey()).paused);
  must(console->set_paused(false));
  CHECK(!must(consumer->survey()).paused);
}

TEST_CASE_FIXTURE(ConsoleFixture, "a rewind fences every name, and delivers each entry from there on once") {
  const Words ids{"1000-0", "2000-0", "3000-0", "3000-1", "4000-0"};
  for (const std::string& id : ids) redis.call({"XADD", "in", id, "n", id});
  Consumer first = open("a");
  const Inputs inputs = first.read();
  must(first.settle({inputs[1], inputs[2]}, Kind::ack));
  must(first.settle({inputs[0], inputs[3]}, Kind::retry, 1h));
  CHECK(error_of(console->rewind("2500-0")).message.contains("has no entry"));
  CHECK(error_of(console->rewind("+")).fault == Fault::rejected);

  Words expected{ids[0], ids[2], ids[3], ids[4]};
  SUBCASE("to an id") { must(console->rewind(ids[2])); }
  SUBCASE("to a time") { must(console->rewind(WallTime(2001ms))); }
  SUBCASE("to the oldest") {
    must(console->rewind(Oldest{}));
    expected = ids;
  }
  CHECK(error_of(first.forward({inputs[4]})).fault == Fault::fenced);
  Consumer second = open("b");
  CHECK(second.tenure.former_epochs == first.tenure.epoch);
  for (const Holder& holder : must(second->holders())) second.take_over(holder.name);
  const Inputs again = second.read_all(expected.size());
  CHECK(ids_of(again) == expected);
  must(second.forward(again));
  CHECK(second.read().empty());
  CHECK(second.vanished() == 0);
  CHECK(redis.pending("in", "g") == 0);

  must(console->rewind(Oldest{}));
  CHECK(open("c").tenure.former_epochs == second.tenure.epoch + ' ' + first.tenure.epoch);
}

TEST_CASE_FIXTURE(ConsoleFixture,
                  "dead letters are listed in pages, purged, and replayed to this group alone") {
  const Words ids = add(2500);
  Consumer consumer = open("a");
  must(consumer.settle(consumer.read_all(2500), Kind::dead_letter));
  const auto page = must(console->dead_letters("", 2));
  REQUIRE(page.size() == 2);
  CHECK(std::tie(page[1].message.id, page[1].message.body, page[1].reason, page[1].attempts) ==
        std::tuple(ids[1], R"({"n":"1"})", "because", 1));
  CHECK(must(console->purge(Words{page[0].id, page[1].id, page[1].id})) == 2);
  CHECK(must(console->dead_letters(page[1].id, 1)).at(0).message.id == ids[2]);

  const Words left = dead_letter_ids();
  CHECK(must(console->replay(left)) == 2498);
  CHECK(must(console->replay(left)) == 0);
  CHECK(must(console->backlog()).lag == 2498);
  CHECK(redis.length("in") == 2500);

  const Inputs again = consumer.read_all(2498);
  CHECK(ids_of(again) == Words(ids.begin() + 2, ids.end()));
  CHECK(again[0]->failures == 0);
  must(consumer.forward({again.begin() + 1, again.end()}));
  CHECK(redis.entries("out").at(0).fields == Pairs{{"n", "3"}});

  // A replay is retried, taken over and dead-lettered like any input.
  must(consumer.settle({again[0]}, Kind::retry));
  consumer.read_all(1);
  Consumer heir = open("b");
  heir.take_over("a");
  must(heir.settle(heir.read_all(1), Kind::dead_letter));
  const auto last = must(console->dead_letters("", 10));
  REQUIRE(last.size() == 1);
  CHECK(std::tie(last[0].message.id, last[0].message.body, last[0].attempts) ==
        std::tuple(ids[2], R"({"n":"2"})", 2));
  const Backlog backlog = must(console->backlog());
  CHECK((backlog.lag == 0 && backlog.pending == 0));
}

TEST_CASE_FIXTURE(ConsoleFixture, "a route leaves alone another route's letters in a shared stream") {
  subscription.dead_letter_stream = "dead";
  add(1);
  Consumer consumer = open("a");
  must(consumer.settle(consumer.read(), Kind::dead_letter));
  subscription.route = "other";
  console = must(broker->make_console(subscription));
  CHECK(dead_letter_ids().empty());
  CHECK(must(console->purge(Words{redis.entries("dead").at(0).id})) == 0);
}

TEST_CASE_FIXTURE(ConsoleFixture, "following shows the last entries, then each new one") {
  const Words ids = add(3);
  const auto last = must(console->follow(2));
  REQUIRE(last.size() == 2);
  CHECK(Words{last[0].id, last[1].id} == Words{ids[1], ids[2]});
  CHECK(must(console->follow(2)).empty());
  add_keyed("k", "body");
  const auto next = must(console->follow(2));
  REQUIRE(next.size() == 1);
  CHECK(std::tie(next[0].body, next[0].headers) == std::tuple("body", Pairs{{"key", "k"}}));
}

}  // namespace ackbridge::test
