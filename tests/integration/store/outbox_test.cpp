#include <future>

#include "fixture.h"

namespace ackbridge::queue {

TEST_CASE_FIXTURE(Fixture, "a push in SQL is delivered if and only if its transaction commits") {
  must(store->health());
  test::Sql slow(url);
  slow.rows("BEGIN; SELECT ackbridge.push('q', '3', 'p')");
  sql.rows("BEGIN; SELECT ackbridge.push('q', '0', 'p'); ROLLBACK");
  // The open transaction drew the lower id. It holds up neither of these, and is not passed over.
  sql.rows("SELECT ackbridge.push('q', '1', 'p')");
  CHECK(drain() == Texts{"1"});
  push("2");
  CHECK(drain() == Texts{"2"});
  auto waiting = std::async(std::launch::async, [&] { return pop({.wait = 50s}); });
  slow.rows("COMMIT");
  CHECK(payloads(waiting.get()) == Texts{"3"});
}

TEST_CASE_FIXTURE(Fixture, "a push in SQL takes json, jsonb and text, and drops repeated ids") {
  push("0", "seen", "Default");
  sql.rows(
      R"(SELECT ackbridge.push('q', '{"z":1.10, "a":"\u0000"}'), ackbridge.push('q', jsonb_build_object('a', 1)),
                     ackbridge.push('q', to_json(2), id => 'new'), ackbridge.push('q', '3', id => 'new'),
                     ackbridge.push('q', '4', NULL, 'seen'))");
  sql.rows("SELECT ackbridge.push($1, $2)", {"q", "[5]"});
  CHECK(drain() == Texts{"0", R"({"z":1.10, "a":"\u0000"})", R"({"a": 1})", "2", "[5]"});
  CHECK(sql.rows("SELECT queue, partition, \"offset\", payload FROM ackbridge.messages WHERE transaction_id "
                 "= 'new'") == std::vector<Texts>{{"q", "Default", "3", "2"}});
  CHECK_THROWS(sql.rows("DELETE FROM ackbridge.messages"));
}

TEST_CASE_FIXTURE(Fixture, "a bad push in SQL fails in the caller's transaction, with the cause") {
  must(store->health());
  const auto refuses = [&](const std::string& arguments, const char* cause) {
    CHECK_THROWS_WITH(sql.rows("SELECT ackbridge.push(" + arguments + ")"), doctest::Contains(cause));
  };
  refuses("'q', 'not json'", "invalid input syntax for type json");
  refuses("'q', NULL::json", "must not be NULL");
  refuses("repeat('q', 256), '1'", "255 characters");
  refuses("'q', '1', 'p', chr(30)", "control character");
}

TEST_CASE_FIXTURE(Fixture, "an application's role can push with USAGE on the schema, and do nothing else") {
  must(store->health());
  sql.rows("CREATE ROLE application; GRANT USAGE ON SCHEMA ackbridge TO application; SET ROLE application");
  sql.rows("SELECT ackbridge.push('q', '1')");
  CHECK_THROWS_WITH(sql.rows("SELECT ackbridge.delete_queue('q')"), doctest::Contains("permission denied"));
  CHECK_THROWS_WITH(sql.rows("SELECT * FROM ackbridge.messages"), doctest::Contains("permission denied"));
  CHECK(drain() == Texts{"1"});
}

TEST_CASE_FIXTURE(Fixture, "daemons that share a long outbox move each row once, in order") {
  const std::vector<Client> daemons{this_daemon(), Client(url), Client(url)};
  for (const Client& daemon : daemons) CHECK(daemon.pop().partitions.empty());
  sql.rows("SELECT count(ackbridge.push('q', to_json(n))) FROM generate_series(0, 19999) n");
  REQUIRE(eventually([&] { return sql.number("SELECT count(*) FROM ackbridge.outbox") == 0; }));
  CHECK(drain({.batch = 10'000}) == numbers(0, 20'000));
}

}  // namespace ackbridge::queue
