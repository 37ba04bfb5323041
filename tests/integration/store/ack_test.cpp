#include <future>

#include "fixture.h"

namespace ackbridge::queue {
namespace {

constexpr std::string_view stale = "invalid or expired lease";

void expire_leases(Fixture& fixture) {
  fixture.sql.rows("UPDATE ackbridge.cursors SET expires_at = now() WHERE expires_at IS NOT NULL");
}

}  // namespace

TEST_CASE_FIXTURE(Fixture, "an ack finishes all before it, and the last one ends the lease") {
  push_numbers(0, 5, true);
  const Popped popped = pop({.batch = 4});
  CHECK(!ack(popped, 1).noop);
  CHECK(pop().partitions.empty());
  for (const Client& client : {this_daemon(), Client(url)}) {
    CHECK(client.ack(popped, 0).noop);
    CHECK(client.ack(popped, 0, AckStatus::failed).error.starts_with("already committed"));
  }
  AckItem undelivered = ack_of(popped, 0);
  undelivered.transaction_id = "4";
  CHECK(must(store->ack({&undelivered, 1}))[0].error.starts_with("unresolvable"));
  CHECK(ack(popped, 3).error == "");
  CHECK(ack(popped, 3).error == stale);
  CHECK(drain() == Texts{"4"});
}

TEST_CASE_FIXTURE(Fixture, "acks with nonsense in them fail one by one") {
  push("0");
  const Popped popped = pop();
  std::vector<AckItem> items(5, ack_of(popped, 0));
  items[0].partition_id = "nonsense";
  items[1].group = std::string_view("a\0b", 3);
  items[2].lease_id = "nonsense";
  items[3].transaction_id = "\xff";
  const auto results = must(store->ack(items));
  CHECK(results[0].error == "consumer not found");
  CHECK(results[1].error == "consumer not found");
  CHECK(results[2].error == stale);
  CHECK(results[3].error.starts_with("unresolvable"));
  CHECK(results[4].error == "");
}

TEST_CASE_FIXTURE(Fixture, "a slow search for an unknown id holds up no other request") {
  push("0");
  const Popped popped = pop();
  AckItem unknown = ack_of(popped, 0);
  unknown.transaction_id = "unknown";
  sql.rows("BEGIN; LOCK ackbridge.ids");
  auto searching = std::async(std::launch::async, [&] { return store->ack({&unknown, 1}); });
  REQUIRE(eventually([&] { return sql.number("SELECT count(*) FROM pg_locks WHERE NOT granted") > 0; }));
  push("1");
  CHECK(searching.wait_for(0s) == std::future_status::timeout);
  sql.rows("COMMIT");
  CHECK(must(searching.get())[0].error.starts_with("unresolvable"));
}

TEST_CASE_FIXTURE(Fixture, "an ack without a lease works after expiry, but only for what was delivered") {
  push_numbers(0, 3, true);
  const Popped popped = pop({.batch = 2});
  expire_leases(*this);
  CHECK(ack(popped, 1).error == stale);
  CHECK(must(store->extend_lease(popped.lease_id, 60)).renewed == 0);
  AckItem item = ack_of(popped, 1);
  item.lease_id = "";
  CHECK(must(store->ack({&item, 1}))[0].error == "");
  CHECK(must(store->ack({&item, 1}))[0].noop);
  item.transaction_id = "2";
  CHECK(must(store->ack({&item, 1}))[0].error.starts_with("unresolvable"));
  CHECK(drain() == Texts{"2"});
}

TEST_CASE_FIXTURE(Fixture, "only the lowest nack counts, and what is above it comes again") {
  push_numbers(0, 4);
  const Popped popped = pop();
  const std::vector items{ack_of(popped, 3), ack_of(popped, 2, AckStatus::dlq),
                          ack_of(popped, 1, AckStatus::retry), ack_of(popped, 0)};
  for (const Acked& acked : must(store->ack(items))) CHECK((acked.error.empty() && !acked.dead_lettered));
  CHECK(drain() == numbers(1, 4));
}

TEST_CASE_FIXTURE(Fixture, "each message has its own retries, and then is a dead letter") {
  const auto pushed = push_numbers(0, 3);
  ack(pop(), 0, AckStatus::failed);
  const Popped first = pop();
  must(store->ack(std::vector{ack_of(first, 0), ack_of(first, 1, AckStatus::retry)}));
  for (int failure = 1; failure <= 4; ++failure) {
    const Popped popped = pop();
    AckItem item = ack_of(popped, 0, AckStatus::failed);
    item.error = "smtp\ndown";
    CHECK(must(store->ack({&item, 1}))[0].dead_lettered == (failure == 4));
  }
  CHECK(drain() == Texts{"2"});
  CHECK(sql.rows("SELECT payload, error, failures, transaction_id FROM ackbridge.dead_letters") ==
        std::vector<Texts>{{"1", "smtp\ndown", "3", std::string(pushed[1].message_id.view())}});
}

TEST_CASE_FIXTURE(Fixture, "an exhausted message is dropped only if both dead-letter options are off") {
  push_numbers(0, 3);
  configure(R"({"retryLimit":0,"deadLetterQueue":false})");
  CHECK(ack(pop(), 0, AckStatus::failed).dead_lettered);
  configure(R"({"dlqAfterMaxRetries":false})");
  CHECK(!ack(pop(), 0, AckStatus::failed).dead_lettered);
  CHECK(drain() == Texts{"2"});
  CHECK(sql.text("SELECT string_agg(payload, ' ') FROM ackbridge.dead_letters") == "0");
}

TEST_CASE_FIXTURE(Fixture, "a transaction commits its acks and pushes together or not at all") {
  push_numbers(0, 2);
  const Popped popped = pop();
  const auto transact = [&](size_t index, std::string_view id) {
    const AckItem item = ack_of(popped, index);
    const std::vector<PushItem> pushes{{"out", "", id, "1"}, {"out", "", id, "2"}};
    return must(store->transact({pushes, {&item, 1}}));
  };
  const Transacted first = transact(0, "a");
  REQUIRE(first.reason == "");
  CHECK(first.pushes[1].duplicate);

  const Transacted repeated = transact(1, "a");
  CHECK(repeated.reason == "duplicate");
  CHECK((repeated.error.starts_with("QDUP") && repeated.error.ends_with("transaction rolled back")));
  CHECK(transact(1, "b").reason == "");
  CHECK(transact(1, "c").error.ends_with("invalid or expired lease; transaction rolled back"));
  CHECK(drain({.queue = "out"}) == Texts{"1", "1"});
}

TEST_CASE_FIXTURE(Fixture, "a consumer that lost its lease can neither ack, renew nor push") {
  push("0");
  const Popped lost = pop();
  expire_leases(*this);
  const Popped won = Client(url).pop();
  const PushItem output{"out", "", "", "1"};
  AckItem item = ack_of(lost, 0);
  CHECK(must(store->transact({{&output, 1}, {&item, 1}})).reason == "ack_rejected");
  CHECK(must(store->extend_lease(lost.lease_id, 60)).renewed == 0);

  item.lease_id = "";
  std::string_view required = lost.lease_id;
  CHECK(must(store->transact({{&output, 1}, {&item, 1}, {&required, 1}})).reason == "ack_rejected");
  CHECK(drain({.queue = "out"}).empty());
  required = won.lease_id;
  CHECK(must(store->transact({{&output, 1}, {&item, 1}, {&required, 1}})).reason == "");
  CHECK(drain({.queue = "out"}) == Texts{"1"});
}

TEST_CASE_FIXTURE(Fixture, "an extension never shortens a lease") {
  push("0");
  const Popped popped = pop({.lease_seconds = 100});
  const Timestamp before = must(store->extend_lease(popped.lease_id, 1)).expires_at;
  CHECK(before > popped.partitions[0].messages[0].created_at + 99'000'000);
  CHECK(must(store->extend_lease(popped.lease_id, 500)).expires_at > before + 399'000'000);
  CHECK(ack(popped, 0).error == "");
}

}  // namespace ackbridge::queue
