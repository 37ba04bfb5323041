#include <doctest/doctest.h>

#include "support/ports.h"
#include "support/postgres.h"
#include "support/redis.h"

namespace ackbridge::test {

TEST_CASE("a child's input, output, environment and status are passed on") {
  const auto finished = run(
      {.arguments = {"sh", "-c", "cat; echo $HOME >&2; exit 3"}, .environment = {"HOME=x"}, .input = "in"});
  CHECK(finished.status == 3);
  CHECK(finished.output == "in");
  CHECK(finished.errors == "x\n");
}

TEST_CASE("a Redis with an append-only file keeps binary entries through a kill") {
  RedisServer redis({"--appendonly", "yes", "--appendfsync", "always", "--requirepass", "secret"});
  const Pairs fields{{std::string("\0\xff", 2), "%s\r\n"}};
  redis.client().add("in", fields);
  CHECK(redis.process().peak_memory_bytes() > 1'000'000);
  redis.kill();
  CHECK_FALSE(is_listening(redis.port()));
  redis.start();
  CHECK(redis.client().entries("in").at(0).fields == fields);
}

TEST_CASE("a crashed PostgreSQL recovers its commits") {
  PostgresServer postgres;
  Sql sql(postgres.fresh_url());
  sql.rows("CREATE TABLE kept AS SELECT 7 AS n");
  CHECK(postgres.process().cpu_seconds() > 0);
  postgres.crash();
  CHECK_THROWS(sql.rows("SELECT 1"));
  postgres.start();
  CHECK(sql.number("SELECT n + $1 FROM kept", {"1"}) == 8);
  CHECK(postgres.process().errors().contains("automatic recovery"));
}

}  // namespace ackbridge::test
