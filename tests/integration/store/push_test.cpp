#include <atomic>
#include <map>
#include <random>
#include <thread>

#include "fixture.h"

namespace ackbridge::queue {

TEST_CASE_FIXTURE(Fixture, "payloads come back byte for byte") {
  const Texts sent{R"({"a":"\u0000"})",
                   R"({"z":1,"a":3889108265204450030,"f":1.10})",
                   " [1,\n\t2] ",
                   "null",
                   "\"é😀\"",
                   '"' + std::string(3'000'000, 'x') + '"',
                   "7"};
  std::vector<PushItem> items;
  for (const std::string& payload : sent) items.push_back({"q", "p", "", payload});
  must(store->push(items));
  CHECK(drain() == sent);
}

TEST_CASE_FIXTURE(Fixture, "a message keeps its ids, its trace and its producer") {
  const Uuid trace = random_uuid();
  const std::vector<PushItem> items{
      {"q", "", "", "1"}, {"q", "", "mine", "2", trace.view()}, {"q", "", "", "3", "no uuid", "ann"}};
  const auto pushed = must(store->push(items));
  const Popped popped = pop();
  REQUIRE(payloads(popped).size() == 3);
  CHECK(popped.partitions[0].name == "Default");
  const auto& messages = popped.partitions[0].messages;
  for (size_t index = 0; index < 3; ++index) {
    CHECK(messages[index].id.view() == pushed[index].message_id.view());
    CHECK(messages[index].offset == index);
    CHECK(messages[index].trace_id == (index == 1 ? trace.view() : ""));
    CHECK(messages[index].producer == (index == 2 ? "ann" : ""));
  }
  CHECK(messages[0].transaction_id() == pushed[0].message_id.view());
  CHECK(messages[1].transaction_id() == "mine");
  CHECK(sql.text("SELECT ackbridge.message_id(partition_id, 2, created_at) FROM ackbridge.segments WHERE "
                 "end_offset = 3") == messages[2].id.view());
}

TEST_CASE_FIXTURE(Fixture, "small messages share rows that need no TOAST") {
  const std::string payload = '"' + std::string(254, 'x') + '"';
  must(store->push(std::vector<PushItem>(3'000, {"q", "p", "", payload})));
  CHECK(sql.number("SELECT count(*) FROM ackbridge.segments") == 100);
  CHECK(sql.number("SELECT pg_relation_size(reltoastrelid) FROM pg_class WHERE oid = "
                   "'ackbridge.segments'::regclass") == 0);
}

TEST_CASE_FIXTURE(Fixture, "a bad request fails alone, whoever shares its commit") {
  const std::vector<PushItem> bad{{"q", std::string_view("a\0b", 3), "", "1"},
                                  {"q", "p", std::string_view("a\0b", 3), "1"},
                                  {"q", "p", "", "\"\xff\""},
                                  {"q", "p", "", "\"\x1e\""}};
  must(store->health());
  std::atomic<int> refused = 0;
  std::atomic<int> stored = 0;
  {
    std::vector<std::jthread> threads;
    for (const PushItem& item : bad) {
      threads.emplace_back([&] {
        for (int round = 0; round < 25; ++round) {
          const auto result = store->push({&item, 1});
          refused += !result && result.error().fault == Fault::rejected;
        }
      });
      threads.emplace_back([&] {
        const PushItem good{"q", "p", "", "1"};
        for (int round = 0; round < 25; ++round) stored += store->push({&good, 1}).has_value();
      });
    }
  }
  CHECK(refused == 100);
  CHECK(stored == 100);
  CHECK(drain().size() == 100);
}

TEST_CASE_FIXTURE(Fixture, "an id repeated in one push is stored once, even with dedupe off") {
  configure(R"({"dedupWindowSeconds":0})");
  const std::vector<PushItem> items{{"q", "p", "a", "1"}, {"q", "p", "a", "2"}, {"q", "other", "a", "3"}};
  const auto pushed = must(store->push(items));
  CHECK(!pushed[0].duplicate);
  CHECK(pushed[1].duplicate);
  CHECK(pushed[1].message_id.view() == pushed[0].message_id.view());
  CHECK(!pushed[2].duplicate);
  CHECK(!push("4", "a").duplicate);
  CHECK(drain({.partition = "p"}) == Texts{"1", "4"});
}

TEST_CASE_FIXTURE(Fixture, "a duplicate names its original, here and on another daemon") {
  const std::string id = "x" + std::string(60'000, 'y');
  const Pushed original = push("1", id);
  push_numbers(2, 500, true);
  CHECK(sql.number("SELECT count(*) FROM ackbridge.id_runs") == 0);
  for (const Client& client : {this_daemon(), Client(url), this_daemon()}) {
    const Pushed again = client.push("0", id);
    CHECK(again.duplicate);
    CHECK(again.message_id.view() == original.message_id.view());
    CHECK(client.push("0", "250").offset == 249);
  }
  CHECK(drain() == numbers(1, 500));
}

TEST_CASE_FIXTURE(Fixture, "an id is free again after its window") {
  configure(R"({"dedupWindowSeconds":1})");
  push("1", "a");
  CHECK(eventually([&] { return !push("2", "a").duplicate; }));
  push("3", "b");
  const Client other(url);
  CHECK(eventually([&] { return !other.push("4", "b").duplicate; }));
  CHECK(drain() == numbers(1, 5));
}

TEST_CASE_FIXTURE(Fixture, "dedupe stays exact past what a daemon keeps in memory") {
  for (int from = 0; from < 60'000; from += 10'000) push_numbers(from, from + 10'000, true);
  // Rising ids share rows.
  CHECK(sql.number("SELECT count(*) FROM ackbridge.id_runs") == 50'000 / 32 + 1);
  CHECK(sql.number("SELECT count(*) FROM ackbridge.ids") == 0);
  for (const int number : {0, 30'000, 49'999, 50'000, 59'999}) {
    const Pushed again = push("0", std::to_string(number));
    CHECK(again.duplicate);
    CHECK(again.offset == number);
  }
  CHECK(!push("0", "60000").duplicate);
}

TEST_CASE_FIXTURE(Fixture, "rising, late, long and repeated ids from two daemons agree with a set") {
  std::mt19937 random(20'270'104);
  const std::vector<Client> clients{this_daemon(), Client(url)};
  std::map<std::string, int64_t> offsets;
  for (unsigned round = 0, highest = 0; round < 120; ++round) {
    Texts ids(1 + random() % 100);
    for (std::string& id : ids) {
      const unsigned kind = random() % 20;
      const unsigned number = kind < 14 ? highest += 1 + random() % 2 : random() % (highest + 1);
      id = fmt::format("{}é{}", std::string(kind == 19 ? 100 : 0, 'x'), number);
    }
    std::vector<PushItem> items;
    for (const std::string& id : ids) items.push_back({"q", "p", id, "1"});
    const auto pushed = must(clients[random() % 2].store->push(items));
    for (size_t index = 0; index < ids.size(); ++index) {
      const auto [known, is_new] = offsets.emplace(ids[index], offsets.size());
      REQUIRE(pushed[index].duplicate == !is_new);
      REQUIRE(pushed[index].offset == known->second);
    }
  }
  CHECK(sql.number("SELECT least((SELECT count(*) FROM ackbridge.ids), count(*)) FROM ackbridge.id_runs") >
        50);
}

TEST_CASE_FIXTURE(Fixture, "daemons that race over the same ids and partitions store each id once") {
  constexpr unsigned seed = 20'270'102;
  const std::vector<Client> clients{this_daemon(), Client(url), Client(url)};
  const Texts ids = numbers(0, 600);
  const Texts partitions = numbers(0, 7);
  std::vector<std::atomic<int>> sent(ids.size());
  std::vector<std::atomic<int>> queued(ids.size());
  std::atomic<int> failures = 0;
  {
    std::vector<std::jthread> threads;
    threads.reserve(9);
    for (unsigned number = 0; number < 9; ++number) {
      threads.emplace_back([&, number] {
        std::mt19937 random(seed + number);
        for (int round = 0; round < 25; ++round) {
          std::vector<size_t> picks(5);
          std::vector<PushItem> items;
          for (size_t& pick : picks) {
            pick = random() % ids.size();
            items.push_back({"q", partitions[pick % partitions.size()], ids[pick], ids[pick]});
            sent[pick] = 1;
          }
          const auto pushed = clients[number % 3].store->push(items);
          failures += !pushed;
          for (size_t index = 0; pushed && index < picks.size(); ++index)
            queued[picks[index]] += !(*pushed)[index].duplicate;
        }
      });
    }
  }
  CHECK(failures == 0);
  std::map<std::string, int> delivered;
  for (const std::string& payload : drain()) ++delivered[payload];
  for (size_t index = 0; index < ids.size(); ++index) {
    REQUIRE(queued[index] == sent[index].load());
    REQUIRE(delivered[ids[index]] == sent[index]);
  }
  CHECK(sql.number("SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()") == 0);
}

}  // namespace ackbridge::queue
