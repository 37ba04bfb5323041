#include "fixture.h"

namespace ackbridge::queue {
namespace {

struct Aging : Fixture {
  // Makes everything that is stored so much older.
  void age(const std::string& span) {
    sql.rows("UPDATE ackbridge.segments SET created_at = created_at - $1::interval", {span});
    sql.rows(
        "UPDATE ackbridge.partitions SET created_at = created_at - $1::interval, written_at = written_at - "
        "$1::interval",
        {span});
    sql.rows("UPDATE ackbridge.consumed SET noted_at = noted_at - $1::interval", {span});
    sql.rows("UPDATE ackbridge.ids SET created_at = created_at - $1::interval", {span});
    sql.rows(
        "UPDATE ackbridge.id_runs SET created_at = created_at - $1::interval, "
        "times = ARRAY(SELECT unnest(times) - $1::interval)",
        {span});
  }

  // Sweeps now, and returns what is left.
  Texts sweep() {
    sql.rows("UPDATE ackbridge.queues SET sweep_at = now()");
    REQUIRE(eventually([&] {
      sql.rows("SELECT ackbridge.sweep_queue(), ackbridge.sweep_ids()");
      return sql.number("SELECT count(*) FROM ackbridge.queues WHERE sweep_at <= now()") == 0;
    }));
    Texts left;
    for (const auto& row : sql.rows("SELECT payload FROM ackbridge.messages ORDER BY partition, \"offset\""))
      left.push_back(row[0]);
    return left;
  }

  void push_singly(int from, int to) {
    for (const std::string& number : numbers(from, to)) push(number, number);
  }
};

}  // namespace

TEST_CASE_FIXTURE(Aging, "by default a message goes a week after every group has finished it") {
  push_singly(0, 4);
  age("1 year");
  CHECK(sweep() == numbers(0, 4));
  CHECK(drain({.group = "quick"}).size() == 4);
  ack(pop({.batch = 2}), 1);
  CHECK(sweep() == numbers(0, 4));
  age("6 days");
  ack(pop({.batch = 1}), 0);
  CHECK(sweep() == numbers(0, 4));
  age("2 days");
  CHECK(sweep() == numbers(2, 4));

  SUBCASE("and then the next") {
    age("6 days");
    CHECK(sweep() == Texts{"3"});
    CHECK(drain({.group = "late"}) == Texts{"3"});
  }
  SUBCASE("unless a new group has yet to read it") {
    CHECK(payloads(pop({.group = "late"})) == numbers(2, 4));
    age("1 year");
    CHECK(sweep() == numbers(2, 4));
  }
}

TEST_CASE_FIXTURE(Aging, "retention options delete by age") {
  push_singly(0, 3);
  ack(pop({.batch = 1}), 0);
  age("100s");
  push_singly(3, 4);
  configure(R"({"retentionSeconds":90,"completedRetentionSeconds":90})");
  CHECK(sweep() == numbers(0, 4));
  configure(R"({"retentionEnabled":true,"retentionSeconds":null})");
  CHECK(sweep() == numbers(1, 4));
  SUBCASE("retentionSeconds") { configure(R"({"retentionSeconds":90})"); }
  SUBCASE("maxWaitTimeSeconds") { configure(R"({"retentionEnabled":false,"maxWaitTimeSeconds":90})"); }
  CHECK(sweep() == Texts{"3"});

  const Reader reader(*this, "a");
  CHECK(payloads(*reader.read()) == Texts{"3"});
  CHECK(must(reader.source->survey()).vanished == 2);
}

TEST_CASE_FIXTURE(Aging, "an id outlives its message until its window ends") {
  configure(R"({"maxWaitTimeSeconds":60})");
  push("1", "b");
  age("100s");
  REQUIRE(sweep().empty());
  CHECK(push("2", "b").duplicate);
  push("3", "a");
  age("100s");
  REQUIRE(sweep().empty());
  CHECK(push("4", "a").duplicate);
  const std::string rows = "SELECT (SELECT count(*) FROM ackbridge.ids), count(*) FROM ackbridge.id_runs";
  CHECK(sql.rows(rows)[0] == Texts{"1", "1"});
  age("1h");
  CHECK(!push("5", "b").duplicate);
  sweep();
  CHECK(sql.rows(rows)[0] == Texts{"0", "0"});
  CHECK(!push("6", "a").duplicate);
}

TEST_CASE_FIXTURE(Aging, "a backlog older than the dedupe window can be acked and dead-lettered anywhere") {
  push_singly(0, 3);
  age("1 year");
  sweep();
  const Popped popped = pop();
  const Client other(url);
  CHECK(other.ack(popped, 0).error == "");
  CHECK(other.ack(popped, 1, AckStatus::dlq).dead_lettered);
  CHECK(drain() == Texts{"2"});
}

TEST_CASE_FIXTURE(Aging, "an empty partition goes after 30 days, and its next message is not missed") {
  configure(R"({"maxWaitTimeSeconds":60})");
  push("1");
  push("2", "", "watched");
  push("3", "", "failed");
  ack(pop({.partition = "failed"}), 0, AckStatus::dlq);
  CHECK(drain({.partition = "watched", .group = "single", .subscription_mode = "new"}).empty());
  CHECK(drain({.group = "whole", .subscription_mode = "new"}).empty());
  age("31 days");
  sweep();
  sweep();
  CHECK(sql.rows("SELECT name FROM ackbridge.partitions ORDER BY 1") ==
        std::vector<Texts>{{"failed"}, {"watched"}});
  push("4");
  CHECK(drain({.group = "whole"}) == Texts{"4"});
}

TEST_CASE_FIXTURE(Aging, "a deleted queue leaves no row behind") {
  push_singly(0, 2);
  Client(url).push("2", "indexes the others");
  ack(pop(), 0, AckStatus::dlq);
  CHECK(!pop().partitions.empty());
  must(store->delete_queue("q"));
  CHECK(eventually(
      [&] { return sweep().empty() && sql.number("SELECT count(*) FROM ackbridge.queues") == 0; }));
  sql.rows("SELECT ackbridge.sweep_leases()");
  for (const std::string table :
       {"partitions", "segments", "ids", "id_runs", "groups", "cursors", "leases", "dead_letters"}) {
    CHECK_MESSAGE(sql.number("SELECT count(*) FROM ackbridge." + table) == 0, table);
  }
}

TEST_CASE_FIXTURE(
    Aging, "the daemon sweeps by itself, and a daemon that missed trims of the feed misses no message") {
  configure(R"({"maxWaitTimeSeconds":60})");
  push("0");
  age("100s");
  CHECK(eventually([&] { return sql.number("SELECT count(*) FROM ackbridge.segments") == 0; }));

  CHECK(pop().partitions.empty());
  sql.rows(bare_append + "; DELETE FROM ackbridge.feed; UPDATE ackbridge.server_run SET trims = trims + 2");
  CHECK(drain() == Texts{"1"});
}

}  // namespace ackbridge::queue
