// What is particular to the queue as a route's source. The conformance suite has the rest.
#include <future>
#include <set>

#include "fixture.h"

namespace ackbridge::queue {

using enum Verdict::Kind;

namespace {

std::unique_ptr<Console> console_of(const Client& client) {
  return must(make_broker(client.store)->make_console({.name = "q", .group = "g"}));
}

Texts bodies(const std::vector<Sample>& samples) {
  Texts texts;
  for (const Sample& sample : samples) texts.push_back(sample.body);
  return texts;
}

size_t partitions_in(const Batch& batch) {
  std::set<std::string_view> keys;
  for (const Input& input : batch.inputs) keys.insert(input.key);
  return keys.size();
}

}  // namespace

TEST_CASE_FIXTURE(Fixture, "a read takes long runs from as many partitions as there are workers") {
  for (const std::string& partition : numbers(0, 10)) push_numbers(0, 100, false, partition);
  const Reader reader(*this, "a", {.workers = 4});
  for (int read = 0; read < 2; ++read) {
    const auto batch = reader.read(100);
    CHECK(batch->inputs.size() == 100);
    CHECK(partitions_in(*batch) == 4);
  }
}

TEST_CASE_FIXTURE(Fixture, "a read of large messages keeps to its bytes, but takes at least one") {
  const std::string payload = '"' + std::string(100'000, 'x') + '"';
  for (const std::string& partition : numbers(0, 10))
    must(store->push(std::vector<PushItem>(3, {"q", partition, "", payload})));
  const Reader reader(*this, "a");
  CHECK(must(reader.source->read(1'000, 650'000, 0ms))->inputs.size() == 6);
  CHECK(must(reader.source->read(1'000, 10, 0ms))->inputs.size() == 1);
}

TEST_CASE_FIXTURE(Fixture, "a waiting read wakes when the last of a run is settled") {
  push_numbers(0, 5);
  const Reader reader(*this, "a");
  const auto first = reader.read(3);
  auto second = std::async(std::launch::async, [&] { return reader.read(); });
  must(reader.settle(*first, {Verdict::Kind::ack, retry}));
  CHECK(second.wait_for(100ms) == std::future_status::timeout);
  must(reader.settle(*first, {hold}, 2));
  const auto again = second.get();
  REQUIRE(payloads(*again) == numbers(1, 5));
  CHECK(again->inputs[0].failures == 1);
  CHECK(again->inputs[1].failures == 0);
}

TEST_CASE_FIXTURE(Fixture, "a route's run passes to nobody but its adopter, who keeps it through a retry") {
  push_numbers(0, 6);
  const Reader dead(*this, "dead", {.lease = 1ms});
  const Reader heir(*this, "heir");
  const Reader rival(Client(url), "rival");
  const auto lost = dead.read(5);
  const auto is_out_of_reach = [&] { return rival.finds_nothing() && Client(url).pop().partitions.empty(); };
  REQUIRE(eventually([&] { return must(heir.source->holders()).at(0).expired; }));
  CHECK(is_out_of_reach());

  must(heir.source->revoke("dead"));
  must(heir.source->adopt("dead"));
  CHECK(error_of(dead.settle(*lost, {Verdict::Kind::ack})).fault == Fault::fenced);
  const auto part = heir.read(2);
  REQUIRE(payloads(*part) == numbers(0, 2));
  must(heir.settle(*part, {Verdict::Kind::ack, retry}, 0, 20ms));
  CHECK(is_out_of_reach());
  const auto rest = heir.read();
  REQUIRE(payloads(*rest) == numbers(1, 5));
  CHECK(rest->inputs[0].failures == 1);
  heir.ack(*rest);
  CHECK(payloads(*rival.read()) == Texts{"5"});
}

TEST_CASE_FIXTURE(Fixture, "the backlog tells unread from pending, and shows a pause") {
  const auto console = console_of(Client(url));
  CHECK(must(console->backlog()).lag == 0);
  CHECK(sql.number("SELECT count(*) FROM ackbridge.queues") == 0);
  push_numbers(0, 10);
  CHECK(must(console->backlog()).lag == 10);
  sql.rows("UPDATE ackbridge.segments SET created_at = created_at - interval '1h'");
  const Reader reader(*this, "a");
  must(reader.settle(*reader.read(4), {dead_letter, retry, hold, hold}, 0, 1h));
  must(console->set_paused(true));
  for (const Backlog& backlog : {must(console->backlog()), must(reader.source->survey())}) {
    CHECK(backlog.lag == 6);
    CHECK(backlog.pending == 3);
    CHECK(backlog.dead_letters == 1);
    CHECK(backlog.oldest_pending >= 1h);
    CHECK(backlog.paused);
  }
  must(console->set_paused(false));
  CHECK(!must(reader.source->survey()).paused);
}

TEST_CASE_FIXTURE(Fixture, "a replayed dead letter reaches its own group once, and no other") {
  push_numbers(0, 4, true);
  const Reader reader(*this, "a");
  must(reader.settle(*reader.read(), {dead_letter, dead_letter, dead_letter, dead_letter}));
  const auto console = console_of(Client(url));
  const auto first = must(console->dead_letters("", 2));
  REQUIRE(first.size() == 2);
  CHECK(first[1].message.body == "1");
  CHECK(first[1].message.partition == "p");
  CHECK(first[1].reason == "no good");
  CHECK(first[1].attempts == 1);

  CHECK(must(console->replay(Texts{first[1].id, first[0].id, first[0].id})) == 2);
  CHECK(must(console->replay(Texts{first[0].id})) == 0);
  push("4");
  const auto rest = must(console->dead_letters(first[1].id, 9));
  REQUIRE(rest.size() == 2);
  CHECK(must(console->purge(Texts{rest[0].id})) == 1);
  CHECK(must(console->replay(Texts{rest[1].id})) == 1);
  CHECK(error_of(console->purge(Texts{"nonsense"})).fault == Fault::rejected);

  const auto again = reader.read();
  REQUIRE(payloads(*again) == Texts{"0", "1", "4", "3"});
  CHECK(again->inputs[0].id == "0");
  CHECK(again->inputs[0].failures == 0);
  CHECK(drain({.group = "other"}) == numbers(0, 5));
  CHECK(sql.number("SELECT max(next_offset) FROM ackbridge.cursors") == 8);
}

TEST_CASE_FIXTURE(Fixture, "a rewind fences the route, and skips nothing that was unfinished") {
  const auto console = console_of(Client(url));
  CHECK(error_of(console->rewind(Oldest{})).fault == Fault::rejected);
  const auto pushed = push_numbers(0, 3);
  push("3", "chosen");
  const auto rewound = [&](const Rewind& from) {
    must(console->rewind(from));
    return drain();
  };
  const Reader reader(*this, "a");
  reader.ack(*reader.read(1));
  const auto unfinished = reader.read(1);
  CHECK(rewound("chosen") == numbers(1, 4));
  CHECK(error_of(reader.settle(*unfinished, {Verdict::Kind::ack})).fault == Fault::fenced);
  const Tenure second = Reader(*this, "b").tenure;
  CHECK(second.former_epochs == reader.tenure.epoch);

  CHECK(rewound("chosen") == Texts{"3"});
  CHECK(Reader(*this, "c").tenure.former_epochs == second.epoch + ' ' + reader.tenure.epoch);
  CHECK(rewound(std::string(pushed[2].message_id.view())) == numbers(2, 4));
  CHECK(rewound(Oldest{}) == numbers(0, 4));
  CHECK(rewound(std::chrono::floor<Millis>(std::chrono::system_clock::now() + 1h)).empty());
  CHECK(error_of(console->rewind("unknown")).fault == Fault::rejected);
}

TEST_CASE_FIXTURE(Fixture, "following shows the last messages, then the new ones, and consumes none") {
  push_numbers(0, 3, false, "a");
  push_numbers(3, 5, false, "b");
  const auto console = console_of(*this);
  CHECK(bodies(must(console->follow(4))) == numbers(1, 5));
  CHECK(must(console->follow(4)).empty());
  push_numbers(5, 8, false, "c");
  push_numbers(8, 11, false, "a");
  CHECK(bodies(must(console->follow(4))) == numbers(5, 9));
  CHECK(bodies(must(console->follow(4))) == numbers(9, 11));
  CHECK(drain().size() == 11);
}

TEST_CASE_FIXTURE(Fixture, "a seek of one partition fences its holder and keeps the epoch") {
  push_numbers(0, 3);
  const Reader reader(*this, "a");
  reader.ack(*reader.read(1));
  const auto held = reader.read(1);
  CHECK(must(store->command("SELECT ackbridge.seek('q', 'g', 'p', '-infinity')", {})) == "1");
  CHECK(error_of(reader.settle(*held, {Verdict::Kind::ack})).fault == Fault::fenced);
  const Reader next(*this, "b");
  CHECK(next.tenure.epoch == reader.tenure.epoch);
  CHECK(payloads(*next.read()) == numbers(0, 3));
}

}  // namespace ackbridge::queue
