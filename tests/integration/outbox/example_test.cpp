#include <doctest/doctest.h>

#include "support/daemon/daemon.h"
#include "support/postgres.h"
#include "support/redis.h"

namespace ackbridge::test {

TEST_CASE("the outbox example delivers what was committed, once and in order, across a kill") {
  RedisServer redis;
  const std::string url = PostgresServer::shared().fresh_url();
  Daemon daemon(read_file(source_path("config/examples/outbox.yaml")),
                {.environment = {"POSTGRES_URL=" + url, "REDIS_URL=" + redis.url()}});
  daemon.wait_ready();

  Sql sql(url);
  const auto push = [&](int from, int to) {
    sql.rows("SELECT ackbridge.push('events', to_json(n), 'acme') FROM generate_series($1::int, $2::int) n",
             {std::to_string(from), std::to_string(to - 1)});
  };
  sql.rows("BEGIN");
  push(-5, 0);
  sql.rows("ROLLBACK");
  push(0, 10'000);
  REQUIRE(eventually([&] { return redis.client().length("events") > 0; }));
  daemon.kill();
  push(10'000, 10'100);
  daemon.start();

  REQUIRE(eventually([&] { return redis.client().length("events") >= 10'100; }));
  CHECK(daemon.stop() == 0);
  const auto entries = redis.client().entries("events");
  REQUIRE(entries.size() == 10'100);
  for (size_t n = 0; n < entries.size(); ++n) REQUIRE(entries[n].field("_payload") == std::to_string(n));
}

}  // namespace ackbridge::test
