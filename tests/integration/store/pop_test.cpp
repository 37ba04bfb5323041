#include <atomic>
#include <future>
#include <set>
#include <thread>

#include "fixture.h"

namespace ackbridge::queue {

TEST_CASE_FIXTURE(Fixture, "a batch is a total over at most so many partitions") {
  for (const char* partition : {"a", "b", "c", "d"}) push_numbers(0, 5, false, partition);
  const Popped one = pop({.batch = 3});
  CHECK(payloads(one) == numbers(0, 3));
  const Popped two = pop({.batch = 7, .partitions = 0});
  CHECK(two.partitions.size() == 2);
  CHECK(payloads(two).size() == 7);
  CHECK(payloads(pop({.batch = -1, .partitions = 9})) == Texts{"0"});
  CHECK(pop().partitions.empty());
  CHECK(payloads(pop({.group = "other", .partitions = 2})).size() == 10);
}

TEST_CASE_FIXTURE(Fixture, "runs that begin and end inside segments miss nothing") {
  push_numbers(0, 5'000);
  for (int number = 5'000; number < 5'050; ++number) push(std::to_string(number));
  CHECK(drain({.batch = 333}) == numbers(0, 5'050));
}

TEST_CASE_FIXTURE(Fixture, "a short run from a long segment has its own ids and traces") {
  const Texts texts = numbers(0, 40);
  const Uuid trace = random_uuid();
  std::vector<PushItem> items;
  for (const std::string_view text : texts)
    items.push_back(
        {"q", "p", items.size() % 3 == 0 ? text : "", text, items.size() % 4 == 0 ? trace.view() : ""});
  must(store->push(items));
  for (size_t next = 0; next < items.size();) {
    const Popped popped = pop({.batch = static_cast<int64_t>(1 + next % 5), .auto_ack = true});
    for (const PoppedMessage& message : popped.partitions.at(0).messages) {
      const PushItem& item = items.at(next++);
      CHECK(message.payload == item.payload);
      CHECK(message.chosen_id == item.transaction_id);
      CHECK(message.trace_id == item.trace_id);
    }
  }
}

TEST_CASE_FIXTURE(Fixture, "a group starts where its first pop says") {
  push("0");
  const std::string between = sql.text("SELECT to_json(clock_timestamp()) #>> '{}'");
  push("1");
  CHECK(drain({.group = "new", .subscription_mode = "NEW-ONLY"}).empty());
  CHECK(drain({.group = "now", .subscription_from = "now"}).empty());
  CHECK(drain({.group = "timed", .subscription_mode = "new", .subscription_from = between}) == Texts{"1"});
  CHECK(payloads(must(store->pop({.queue = "q"}))) == numbers(0, 2));
  CHECK(must(store->pop({.queue = "q", .group = "default"})).partitions.empty());
  push("2", "", "later");
  CHECK(drain({.group = "new"}) == Texts{"2"});

  for (const char* from : {"yesterday", "2026-13-01T00:00:00Z"}) {
    const auto refused = store->pop({.queue = "q", .group = "new", .subscription_from = from});
    REQUIRE(!refused);
    CHECK(error_of(refused).fault == Fault::rejected);
    CHECK(error_of(refused).message.contains("subscriptionFrom"));
  }
}

TEST_CASE_FIXTURE(Fixture, "a pop of one partition seeds only that one, even before it exists") {
  push("0", "", "a");
  push("1", "", "b");
  CHECK(drain({.partition = "a", .subscription_mode = "new"}).empty());
  CHECK(drain({.partition = "missing", .subscription_mode = "new"}).empty());
  push("2", "", "missing");
  CHECK(drain({.partition = "missing", .subscription_mode = "new"}) == Texts{"2"});
  CHECK(drain({.partition = "b"}) == Texts{"1"});
}

TEST_CASE_FIXTURE(Fixture, "a namespace pop takes from every queue that matches, under one lease") {
  const std::vector<PushItem> items{
      {"shop.mail.eu", "", "", "1"}, {"shop.ship", "", "", "1"}, {"bank.mail", "", "", "2"}};
  must(store->push(items));
  const Popped popped = pop({.name_space = "shop", .partitions = 5});
  CHECK(payloads(popped) == Texts{"1", "1"});
  CHECK(must(store->extend_lease(popped.lease_id, 90)).renewed == 2);
  CHECK(payloads(pop({.name_space = "bank", .task = "mail"})) == Texts{"2"});
}

TEST_CASE_FIXTURE(Fixture, "a long poll ends with a push, a release or an expiry, also another daemon's") {
  const Client other(url);
  const auto poll = [&] {
    return std::async(std::launch::async, [&] { return pop({.batch = 1, .lease_seconds = 1, .wait = 50s}); });
  };
  CHECK(pop({.wait = 20ms}).partitions.empty());
  auto waiting = poll();
  other.push_numbers(0, 2);
  CHECK(payloads(waiting.get()) == Texts{"0"});

  const Popped expired = poll().get();
  REQUIRE(payloads(expired) == Texts{"0"});
  CHECK(expired.partitions[0].messages[0].delivery_attempt == 2);

  const Popped held = other.pop({.batch = 1, .wait = 50s});
  waiting = poll();
  CHECK(waiting.wait_for(200ms) == std::future_status::timeout);
  CHECK(other.ack(held, 0).error == "");
  CHECK(payloads(waiting.get()) == Texts{"1"});
}

TEST_CASE_FIXTURE(Fixture, "every waiting poll gets one of as many messages") {
  std::vector<std::future<Popped>> polls(40);
  for (auto& poll : polls) poll = std::async(std::launch::async, [&] { return pop({.wait = 50s}); });
  const Texts names = numbers(0, 40);
  std::vector<PushItem> items;
  for (const std::string& name : names) items.push_back({"q", name, "", name});
  must(store->push(items));
  std::set<std::string> seen;
  for (auto& poll : polls) seen.insert(payloads(poll.get()).at(0));
  CHECK(seen.size() == 40);
}

TEST_CASE_FIXTURE(Fixture, "a poll whose client has gone, or that shutdown ends, leases nothing") {
  std::atomic<bool> asked = false;
  const auto is_there = [&] { return !(asked = true); };
  // A pop by namespace asks every second.
  push("0");
  CHECK(drain() == Texts{"0"});
  auto gone = std::async(std::launch::async,
                         [&] { return pop({.name_space = "q", .wait = 50s, .client_is_there = is_there}); });
  auto ended = std::async(std::launch::async, [&] { return pop({.partition = "never", .wait = 1h}); });
  REQUIRE(eventually([&] { return asked.load(); }));
  push("1");
  CHECK(gone.get().partitions.empty());
  store->end_long_polls();
  CHECK(ended.get().partitions.empty());
  CHECK(drain() == Texts{"1"});
}

TEST_CASE_FIXTURE(Fixture, "a pop that is given back costs no attempt") {
  push_numbers(0, 3);
  must(store->give_back(pop({.auto_ack = true})));
  must(store->give_back(pop()));
  const Popped popped = pop({.auto_ack = true});
  REQUIRE(payloads(popped) == numbers(0, 3));
  CHECK(popped.lease_id == "");
  CHECK(popped.partitions[0].messages[0].delivery_attempt == 1);
  CHECK(pop().partitions.empty());
}

TEST_CASE_FIXTURE(Fixture, "a delay holds each message back for its own time") {
  configure(R"({"delayedProcessing":3600})");
  push("0");
  push("1");
  CHECK(pop().partitions.empty());
  sql.rows("UPDATE ackbridge.segments SET created_at = created_at - interval '2h' WHERE first_offset = 0");
  CHECK(Client(url).drain() == Texts{"0"});
  configure(R"({"delayedProcessing":1})");
  CHECK(payloads(pop({.wait = 50s})) == Texts{"1"});
}

TEST_CASE_FIXTURE(Fixture, "a window holds a partition back until its first message is that old") {
  configure(R"({"windowBuffer":3600})");
  push("0");
  push("1");
  CHECK(pop().partitions.empty());
  sql.rows("UPDATE ackbridge.segments SET created_at = created_at - interval '2h' WHERE first_offset = 0");
  CHECK(payloads(Client(url).pop()) == numbers(0, 2));
}

TEST_CASE_FIXTURE(Fixture,
                  "minPopWaitTime holds back a long poll until its batch is full, and no other pop") {
  configure(R"({"minPopWaitTime":50000})");
  push("0");
  CHECK(payloads(pop({.group = "hasty", .batch = 2})) == Texts{"0"});
  auto waiting = std::async(std::launch::async, [&] { return pop({.batch = 2, .wait = 50s}); });
  CHECK(waiting.wait_for(200ms) == std::future_status::timeout);
  push("1");
  CHECK(payloads(waiting.get()) == numbers(0, 2));
}

TEST_CASE_FIXTURE(Fixture, "a deleted queue is gone for every daemon, with its ids and leases") {
  const Client other(url);
  push("1", "a");
  const Popped popped = other.pop();
  CHECK(must(store->delete_queue("q")));
  CHECK(!must(store->delete_queue("q")));
  CHECK(other.ack(popped, 0).error == "consumer not found");
  CHECK(!push("2", "a").duplicate);
  CHECK(other.drain() == Texts{"2"});
}

TEST_CASE_FIXTURE(Fixture, "consumers on two daemons get each message once and in order") {
  constexpr int partitions = 6;
  constexpr int each = 100;
  const std::vector<Client> clients{this_daemon(), Client(url)};
  std::vector<std::atomic<int>> next(partitions);
  std::atomic<int> done = 0;
  std::atomic<int> faults = 0;
  const auto deadline = Clock::now() + test::patience;
  {
    std::vector<std::jthread> threads;
    for (int number = 0; number < partitions; ++number) {
      threads.emplace_back([&, number] {
        for (int from = 0; from < each; from += 2)
          clients[from / 2 % 2].push_numbers(from, from + 2, false, std::to_string(number));
      });
      threads.emplace_back([&, &client = clients[number % 2]] {
        while (done < partitions * each && Clock::now() < deadline) {
          const Popped popped = client.pop({.batch = 3, .wait = 50ms});
          if (popped.partitions.empty()) continue;
          const auto& [name, id, messages] = popped.partitions[0];
          for (const auto& message : messages)
            faults += message.payload != std::to_string(next[name[0] - '0']++);
          faults += !client.ack(popped, messages.size() - 1).error.empty();
          done += static_cast<int>(messages.size());
        }
      });
    }
  }
  CHECK(done == partitions * each);
  CHECK(faults == 0);
}

}  // namespace ackbridge::queue
