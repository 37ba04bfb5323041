// The store against PostgreSQL as people run it: upgraded, restored, pooled, crashed and cut off.
#include <unistd.h>

#include <future>

#include "fixture.h"
#include "support/ports.h"
#include "support/proxy.h"

namespace ackbridge::queue {
namespace {

using test::PostgresServer;

const PushItem one{"q", "p", "", "1"};

// PgBouncer in transaction mode, in front of a server.
class Pooler {
 public:
  explicit Pooler(const PostgresServer& server) : port_(test::free_port()) {
    const std::string settings = fmt::format(
        "[databases]\n* = host=127.0.0.1 port={} user=postgres password={}\n"
        "[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {}\nunix_socket_dir =\nauth_type = any\n"
        "pool_mode = transaction\ndefault_pool_size = 3\nserver_round_robin = 1\nserver_login_retry = 1\n",
        server.port(), server.password(), port_);
    test::Command command{{"pgbouncer", folder_.write("pgbouncer.ini", settings)}};
    if (geteuid() == 0) command.arguments.insert(command.arguments.begin() + 1, {"-u", "nobody"});
    process_.emplace(command);
    REQUIRE_MESSAGE(eventually([&] { return test::is_listening(port_); }), process_->errors());
  }

  [[nodiscard]] uint16_t port() const { return port_; }

 private:
  test::TempFolder folder_;
  uint16_t port_;
  std::optional<test::Process> process_;
};

struct Proxied {
  PostgresServer& server = PostgresServer::shared();
  std::string database = server.create_database();
  test::Proxy proxy{server.port()};
  Fixture direct{server.url(database)};
  Client proxied{server.url(database, proxy.port())};
};

}  // namespace

TEST_CASE_FIXTURE(Fixture, "ten daemons start at once on an empty database") {
  std::vector<std::future<Pushed>> pushes(10);
  for (auto& pushed : pushes) pushed = std::async(std::launch::async, [&] { return Client(url).push("1"); });
  for (auto& pushed : pushes) pushed.get();
  CHECK(drain().size() == 10);
}

TEST_CASE_FIXTURE(Fixture, "an upgrade beside a live daemon gives way to a reader, and then goes through") {
  push("0");
  sql.rows("UPDATE ackbridge.version SET functions = 0");
  sql.rows("BEGIN; SELECT count(*) FROM ackbridge.messages");
  auto upgraded = std::async(std::launch::async, [&] { return Client(url).push("2"); });
  test::Sql watcher(url);
  const auto is_waiting = [&] {
    return watcher.number("SELECT count(*) FROM pg_locks WHERE NOT granted AND locktype = 'relation'") > 0;
  };
  REQUIRE(eventually(is_waiting));
  push("1");
  sql.rows("COMMIT");
  upgraded.get();
  CHECK(drain() == numbers(0, 3));
  CHECK(sql.number("SELECT functions FROM ackbridge.version") != 0);
}

TEST_CASE("a database that cannot hold the queue is refused with the reason") {
  PostgresServer& server = PostgresServer::shared();
  test::Sql admin(server.url());
  std::string url = server.fresh_url();
  std::string cause;
  SUBCASE("a newer schema") {
    Client(url).push("1");
    test::Sql(url).rows("UPDATE ackbridge.version SET migrations = 99");
    cause = "schema `ackbridge` is at version 99";
  }
  SUBCASE("a narrow encoding") {
    admin.rows("CREATE DATABASE latin TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C' LOCALE_PROVIDER libc");
    url = server.url("latin");
    cause = "LATIN1";
  }
  SUBCASE("a role without rights") {
    admin.rows("CREATE ROLE guest LOGIN PASSWORD 'secret'");
    url += "?user=guest&password=secret";
    cause = "grant it CREATE";
  }
  const Client client(url);
  const Status health = client.store->health();
  REQUIRE(!health);
  CHECK(error_of(health).fault == Fault::config);
  CHECK(error_of(health).message.contains(cause));
  CHECK(must(make_broker(client.store)->inspect(nullptr, {})).at(0).message.contains(cause));
}

TEST_CASE("no error or address shows the password") {
  for (const std::string url :
       {"postgresql://ann:se%zzcret@127.0.0.1:1/db", "postgresql://ann:secret@127.0.0.1:1/db"}) {
    const Client client(url);
    CHECK(!client.store->health().error().message.contains("cret"));
    CHECK(!make_broker(client.store)->address().contains("cret"));
  }
}

TEST_CASE("an ordinary role with a schema of its own is enough, whatever the database's defaults") {
  PostgresServer& server = PostgresServer::shared();
  const std::string url = server.fresh_url();
  test::Sql(url).rows(
      "CREATE ROLE tenant LOGIN PASSWORD 'it''s'; CREATE SCHEMA ackbridge AUTHORIZATION tenant;"
      "ALTER ROLE tenant SET default_transaction_isolation = serializable; ALTER ROLE tenant SET search_path "
      "= '';"
      "ALTER ROLE tenant SET timezone = 'Asia/Tokyo'; ALTER ROLE tenant SET datestyle = German");
  const Client client(url + "?user=tenant&password=it%27s");
  client.push_numbers(0, 3, true);
  CHECK(client.drain({.subscription_from = "2020-01-31T00:00:00"}) == numbers(0, 3));
}

TEST_CASE_FIXTURE(Fixture,
                  "a dump restored elsewhere carries on, though its transaction ids lie in the future") {
  push_numbers(0, 4, true);
  ack(pop({.batch = 2}), 1);
  const Reader before(*this, "a", {.group = "route"});
  sql.rows("UPDATE ackbridge.feed SET xid = '4000000000'");
  const test::Finished dump = test::run({{"pg_dump", url}});
  Fixture restored;
  REQUIRE(
      test::run({.arguments = {"psql", "-qX", "-v", "ON_ERROR_STOP=1", restored.url}, .input = dump.output})
          .status == 0);

  CHECK(restored.push("0", "3").duplicate);
  CHECK(restored.drain() == numbers(2, 4));
  Client(restored.url).push("4");
  CHECK(restored.drain() == Texts{"4"});
  CHECK(Reader(restored, "b", {.group = "route"}).tenure.epoch == before.tenure.epoch);
}

TEST_CASE_FIXTURE(Fixture, "offsets follow commit order when a push is slow to commit") {
  push("0");
  sql.rows("BEGIN;" + bare_append);
  auto overtaking = std::async(std::launch::async, [&] { return Client(url).push("2"); });
  CHECK(overtaking.wait_for(100ms) == std::future_status::timeout);
  CHECK(drain() == Texts{"0"});
  sql.rows("COMMIT");
  CHECK(overtaking.get().offset == 2);
  CHECK(drain() == numbers(1, 3));
}

TEST_CASE_FIXTURE(Fixture, "a commit that loses a deadlock is tried again") {
  push("0", "", "a");
  push("0", "", "b");
  sql.rows(
      "BEGIN; SET LOCAL deadlock_timeout = '1min'; SELECT FROM ackbridge.partitions WHERE name = 'b' FOR "
      "UPDATE");
  test::Sql(url).rows("ALTER DATABASE " + sql.text("SELECT current_database()") +
                      " SET deadlock_timeout = '2s'");
  const std::vector<PushItem> items{{"q", "b", "", "1"}, {"q", "a", "", "1"}};
  auto pushed = std::async(std::launch::async, [&] { return Client(url).store->push(items); });
  REQUIRE(eventually([&] { return sql.number("SELECT count(*) FROM pg_locks WHERE NOT granted") > 0; }));
  sql.rows("SELECT FROM ackbridge.partitions WHERE name = 'a' FOR UPDATE; COMMIT");
  must(pushed.get());
  CHECK(drain().size() == 4);
}

TEST_CASE_FIXTURE(Fixture, "cursors and partitions stop growing when a long snapshot ends") {
  const auto work = [&] {
    for (int round = 0; round < 250; ++round) {
      push("1");
      REQUIRE(ack(pop(), 0).error == "");
    }
  };
  const auto pages = [&] {
    return sql.number(
        "SELECT (pg_relation_size('ackbridge.cursors') + pg_relation_size('ackbridge.partitions')) / 8192");
  };
  test::Sql other(url);
  must(store->health());
  other.rows("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM ackbridge.version");
  work();
  const auto bloated = pages();
  CHECK(bloated > 8);
  other.rows("COMMIT");
  // No vacuum is needed for the room to be used again.
  work();
  CHECK(pages() <= bloated + 2);
}

TEST_CASE_FIXTURE(Proxied, "a commit whose reply is lost is an outage, and its messages are still found") {
  CHECK(proxied.pop().partitions.empty());
  proxied.push("0", "a");
  CHECK(proxied.drain() == Texts{"0"});
  proxy.arm({.kind = test::Trap::Kind::drop_reply, .marker = "ackbridge.commit("});
  const PushItem item{"q", "p", "b", "1"};
  CHECK(error_of(proxied.store->push({&item, 1})).fault == Fault::outage);
  CHECK(payloads(proxied.pop({.wait = 50s})) == Texts{"1"});
  CHECK(proxied.push("1", "b").duplicate);
}

TEST_CASE_FIXTURE(Proxied, "a route's commit whose reply is lost leaves its receipt to tell") {
  const auto broker = make_broker(proxied.store);
  const auto sink = broker->make_sink({{"q"}});
  must(sink->open("name", {.epoch = "epoch"}));
  proxy.arm({.kind = test::Trap::Kind::drop_reply, .marker = "ackbridge.commit("});
  CHECK(error_of(sink->commit({}, {1, "inputs"})).fault == Fault::outage);
  CHECK(must(sink->receipts("name", 0, 9)).at(0).bytes == "inputs");
}

TEST_CASE_FIXTURE(Fixture,
                  "a backend that is ended is an outage, and a bad value is not, whatever its text") {
  const auto ended = store->command("SELECT pg_terminate_backend(pg_backend_pid()), pg_sleep(10)", {});
  CHECK(error_of(ended).fault == Fault::outage);
  const std::string backend = must(store->command("SELECT pg_backend_pid()", {}));
  CHECK(error_of(store->command("SELECT 'server closed the connection unexpectedly'::int", {})).fault ==
        Fault::rejected);
  CHECK(must(store->command("SELECT pg_backend_pid()", {})) == backend);
}

TEST_CASE_FIXTURE(Proxied, "a commit that arrives after its sender has given up is still found") {
  CHECK(proxied.pop().partitions.empty());
  proxy.arm({.kind = test::Trap::Kind::late_request, .marker = "ackbridge.commit("});
  CHECK(error_of(proxied.store->push({&one, 1})).fault == Fault::outage);
  CHECK(proxied.pop().partitions.empty());
  proxy.release();
  CHECK(payloads(proxied.pop({.wait = 50s})) == Texts{"1"});
}

TEST_CASE_FIXTURE(Proxied, "a silent server is an outage, on an open connection and on a new one") {
  must(proxied.store->health());
  proxy.stall(true);
  auto fresh = std::async(std::launch::async,
                          [&] { return Client(server.url(database, proxy.port())).store->health(); });
  CHECK(error_of(proxied.store->health()).fault == Fault::outage);
  CHECK(error_of(fresh.get()).fault == Fault::outage);
  proxy.stall(false);
  proxied.push("1");
}

TEST_CASE_FIXTURE(Proxied, "a long poll gets what was pushed while its daemon was cut off") {
  CHECK(proxied.pop().partitions.empty());
  auto waiting =
      std::async(std::launch::async, [&] { return proxied.pop({.batch = 1, .partitions = 0, .wait = 50s}); });
  CHECK(waiting.wait_for(300ms) == std::future_status::timeout);
  proxy.stop();
  direct.push("1");
  proxy.start();
  CHECK(payloads(waiting.get()) == Texts{"1"});
}

// CTest runs it by name, where the system has PgBouncer.
TEST_CASE("the queue works through PgBouncer in transaction mode, and notices a crash behind it" *
          doctest::skip()) {
  PostgresServer server(PostgresServer::Durability::standard);
  const Pooler pooler(server);
  Fixture pooled(server.url("postgres", pooler.port()));
  const Client other(pooled.url);
  auto waiting = std::async(std::launch::async, [&] { return other.pop({.wait = 50s}); });
  pooled.push_numbers(0, 2, true);
  CHECK(pooled.ack(waiting.get(), 1).error == "");
  CHECK(other.push("0", "1").duplicate);
  pooled.sql.rows("SELECT ackbridge.push('q', '2', 'p')");
  CHECK(must(pooled.store->report("SELECT count(*) FROM ackbridge.queues", {})) == "1");

  const Reader before(pooled, "before");
  const auto batch = before.read();
  CHECK(payloads(*batch) == Texts{"2"});
  server.crash();
  server.start();
  REQUIRE(eventually([&] { return pooled.store->health().has_value(); }));
  REQUIRE(eventually([&] { return before.source->renew().error().fault == Fault::fenced; }));
  CHECK(error_of(before.settle(*batch, {Verdict::Kind::ack})).fault == Fault::fenced);

  const Reader after(pooled, "after");
  CHECK(after.tenure.incarnation != before.tenure.incarnation);
  CHECK(must(after.source->holders()).at(0).expired);
  must(after.source->revoke("before"));
  must(after.source->adopt("before"));
  CHECK(payloads(*after.read()) == Texts{"2"});
}

}  // namespace ackbridge::queue
