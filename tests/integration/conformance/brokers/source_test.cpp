#include <future>
#include <set>

#include "integration/conformance/brokers/subject.h"

namespace ackbridge::test {
namespace {

using Kind = Verdict::Kind;

}  // namespace

TEST_CASE_FIXTURE(EachBroker, "a new group reads the backlog in order, with headers and distinct ids") {
  const std::vector<Sample> samples{{R"({"n":1})", {{"tenant", "acme"}}}, {R"({"n":2})"}, {"[3]"}};
  site->put("in", samples);
  auto consumer = open("a");
  const auto inputs = consumer.read(3);

  CHECK(bodies(inputs) == bodies(samples));
  REQUIRE(inputs[0]->message.headers.size() == 1);
  CHECK(inputs[0]->message.headers[0].name == "tenant");
  CHECK(inputs[0]->message.headers[0].value == "acme");
  CHECK(inputs[0]->failures == 0);
  CHECK(std::set{inputs[0]->id, inputs[1]->id, inputs[2]->id}.size() == 3);
  CHECK((inputs[0]->position < inputs[1]->position));
  CHECK(consumer.reads_nothing());
}

TEST_CASE_FIXTURE(EachBroker, "starting at the newest message applies to a new group alone") {
  subscription.start_at_newest = true;
  put({"1"});
  must(open("a").source->close());
  put({"2"});
  put({"3"}, "new partition");
  const auto texts = bodies(open("b").read(2));
  CHECK(std::set(texts.begin(), texts.end()) == std::set<std::string>{"2", "3"});
}

TEST_CASE_FIXTURE(EachBroker, "each group gets every message, and has an epoch that outlasts its names") {
  put({"1"});
  auto first = open("a");
  first.settle(acks(first.read(1)));
  CHECK(open("b").tenure.epoch == first.tenure.epoch);
  CHECK(open("c").tenure.incarnation == first.tenure.incarnation);

  subscription.group = "other";
  auto other = open("d");
  CHECK(other.tenure.epoch != first.tenure.epoch);
  CHECK(bodies(other.read(1)) == Texts{"1"});
}

TEST_CASE_FIXTURE(EachBroker, "a waiting read returns when a message arrives") {
  const auto consumer = open("a");
  REQUIRE(consumer.reads_nothing());
  auto reading =
      std::async(std::launch::async, [&] { return must(consumer.source->read(100, 1 << 20, 50s)); });
  REQUIRE(reading.wait_for(100ms) == std::future_status::timeout);
  put({"1"});
  CHECK(reading.wait_for(20s) == std::future_status::ready);
  CHECK(reading.get()->inputs.size() == 1);
}

TEST_CASE_FIXTURE(EachBroker, "the backlog counts what is unread, unsettled and dead") {
  put({"1", "2", "3", "4", "5"});
  auto consumer = open("a");
  const auto inputs = consumer.read(3);
  const std::vector positions{inputs[0]->position, inputs[1]->position, inputs[2]->position};
  consumer.settle({{.input = inputs[0], .kind = Kind::dead_letter, .failures = 1, .reason = "no such sku"}});

  const auto backlog = must(consumer.source->survey());
  // Redis 6 cannot tell.
  if (site->is_queue() || backlog.lag) CHECK(backlog.lag == 2);
  CHECK(backlog.pending == 2);
  CHECK(backlog.dead_letters == 1);
  CHECK(must(consumer.source->all_acknowledged(std::span(positions).first(1))));
  CHECK_FALSE(must(consumer.source->all_acknowledged(positions)));

  consumer.settle({{.input = inputs[1]}, {.input = inputs[2], .kind = Kind::drop}});
  CHECK(must(consumer.source->all_acknowledged(positions)));
  const auto letters = site->dead_letters("in", "g");
  REQUIRE(letters.size() == 1);
  CHECK(letters[0].body == "1");
  CHECK(letters[0].reason == "no such sku");
}

TEST_CASE_FIXTURE(EachBroker, "outputs land in each slot together with the acks") {
  put({"1", "2"});
  auto consumer = open("a");
  const auto verdicts = acks(consumer.read(2));
  auto outputs = outbox({"10", "20"});
  outputs.append(outbox({"30"}, 1));
  CHECK_FALSE(site->drained("in", "g"));

  must(consumer.source->settle({.verdicts = verdicts, .outputs = &outputs}));
  CHECK(site->drained("in", "g"));
  CHECK(stored() == Texts{"10", "20"});
  CHECK(stored("side") == Texts{"30"});
}

TEST_CASE_FIXTURE(EachBroker, "a revoked name can neither renew nor settle, even before it is adopted") {
  put({"1", "2"});
  auto old = open("a");
  auto verdicts = acks(old.read(2));
  verdicts[1] = {.input = verdicts[1].input, .kind = Kind::dead_letter, .failures = 1, .reason = "late"};
  const auto successor = open("b");
  must(successor.source->revoke("a"));

  const auto outputs = outbox({"10"});
  CHECK(fails_as(Fault::fenced, old.source->renew()));
  CHECK(
      fails_as(Fault::fenced, old.source->settle({.verdicts = verdicts, .outputs = &outputs, .receipt = 1})));
  CHECK(stored().empty());
  CHECK(site->dead_letters("in", "g").empty());
  CHECK(must(successor.source->progress())["a"] == 0);
  CHECK_FALSE(site->drained("in", "g"));
}

TEST_CASE_FIXTURE(EachBroker, "unsettled inputs pass on only by adoption, unchanged and with no failure") {
  put({"1", "2", "3"});
  auto old = open("a");
  const auto before = old.read(3);
  old.settle(acks({before[0]}));

  auto successor = open("b");
  must(successor.source->revoke("a"));
  CHECK(successor.reads_nothing());
  const auto holder = successor.holder("a");
  REQUIRE(holder);
  CHECK(holder->expired);
  CHECK(holder->holds_inputs);
  CHECK(holder->destination == "receipts of a");

  must(successor.source->adopt("a"));
  CHECK_FALSE(successor.holder("a"));
  const auto after = successor.read(2);
  CHECK(bodies(after) == Texts{"2", "3"});
  CHECK(after[0]->id == before[1]->id);
  CHECK((after[0]->position == before[1]->position));
  CHECK(after[0]->failures == 0);
}

TEST_CASE_FIXTURE(EachBroker, "inputs survive a successor that dies before it has read them") {
  put({"1", "2"});
  open("a").read(2);
  open("b").take_over("a");
  auto third = open("c");
  third.take_over("b");
  CHECK(bodies(third.read(2)) == Texts{"1", "2"});
}

TEST_CASE_FIXTURE(EachBroker, "a silent name expires, and keeps its inputs until it is adopted") {
  put({"1"});
  auto watcher_settings = subscription;
  subscription.lease = 1s;
  auto silent = open("a");
  silent.read(1);
  subscription = watcher_settings;
  const auto watcher = open("b");

  CHECK(eventually([&] { return watcher.holder("a").value().expired; }));
  CHECK(watcher.reads_nothing());
  CHECK_FALSE(silent.holder("b").value().expired);
  CHECK_FALSE(watcher.holder("b"));
}

TEST_CASE_FIXTURE(EachBroker, "a closed name stays a holder only while it has inputs") {
  put({"1", "2"});
  auto tidy = open("a");
  tidy.settle(acks(tidy.read(1)));
  must(tidy.source->close());
  auto hasty = open("b");
  hasty.read(1);
  must(hasty.source->close());

  const auto watcher = open("c");
  CHECK_FALSE(watcher.holder("a"));
  CHECK(watcher.holder("b").value().expired);
}

TEST_CASE_FIXTURE(EachBroker, "progress moves with the acks and lasts until it is forgotten") {
  put({"1", "2"});
  auto old = open("a");
  const auto inputs = old.read(2);
  old.settle(acks({inputs[0]}), 1);
  old.settle(acks({inputs[1]}), 2);

  const auto successor = open("b");
  successor.take_over("a");
  CHECK(must(successor.source->progress())["a"] == 2);
  must(successor.source->forget("a"));
  CHECK_FALSE(must(successor.source->progress()).contains("a"));
}

TEST_CASE_FIXTURE(EachBroker, "a retry keeps its count and delay under another name") {
  put({"1"});
  auto old = open("a");
  const auto* input = old.read(1)[0];
  const auto start = Clock::now();
  old.settle({{.input = input, .kind = Kind::retry, .failures = 3, .delay = 700ms}});

  auto successor = open("b");
  successor.take_over("a");
  const auto again = successor.read(1);
  CHECK(Clock::now() - start >= 699ms);
  CHECK(again[0]->id == input->id);
  CHECK(again[0]->failures == 3);
  successor.settle(acks(again));
  CHECK(site->drained("in", "g"));
}

TEST_CASE_FIXTURE(EachBroker, "a retry holds up its own key and no other") {
  order_by_key();
  put({"1", "2"}, "slow");
  auto consumer = open("a");
  const auto inputs = consumer.read(2);
  CHECK(inputs[0]->key == "slow");
  CHECK(inputs[0]->line != nullptr);
  CHECK(inputs[0]->line == inputs[1]->line);
  consumer.settle({{.input = inputs[0], .kind = Kind::retry, .failures = 1, .delay = 1h},
                   {.input = inputs[1], .kind = Kind::hold}});

  put({"3"}, "slow");
  put({"4"}, "quick");
  CHECK(bodies(consumer.read(1)) == Texts{"4"});
  CHECK(consumer.reads_nothing());
}

TEST_CASE_FIXTURE(EachBroker, "held inputs follow their retry in order, and have no failure of their own") {
  order_by_key();
  put({"1", "2"});
  auto consumer = open("a");
  const auto inputs = consumer.read(2);
  consumer.settle({{.input = inputs[0], .kind = Kind::retry, .failures = 1, .delay = 50ms},
                   {.input = inputs[1], .kind = Kind::hold}});
  put({"3"});

  for (const std::string expected : {"1", "2", "3"}) {
    const auto next = consumer.read(1);
    CHECK(next[0]->message.body == expected);
    CHECK(next[0]->failures == (expected == "1" ? 1 : 0));
    consumer.settle(acks(next));
  }
  CHECK(site->drained("in", "g"));
}

TEST_CASE_FIXTURE(EachBroker, "a broker that is away is an outage, and is found again") {
  auto consumer = open("a");
  site->proxy().stop();
  CHECK(fails_as(Fault::outage, consumer.source->renew()));
  CHECK(eventually([&] { return fails_as(Fault::outage, broker->ping()); }));
  CHECK(fails_as(Fault::outage, broker->make_source(subscription, {})->open("b", "")));
  site->proxy().start();
  CHECK(eventually([&] { return broker->ping().has_value(); }));
}

}  // namespace ackbridge::test
