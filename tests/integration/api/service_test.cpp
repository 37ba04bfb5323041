#include <algorithm>
#include <future>
#include <list>

#include "fixture.h"
#include "support/proxy.h"
#include "support/raw_socket.h"

namespace ackbridge::queue {
namespace {

TEST_CASE_FIXTURE(Served, "an unknown route is a 404, and a wrong method a 405") {
  const Json unknown = get("nothing");
  CHECK(unknown.status() == 404);
  CHECK(unknown.text() == R"({"error":"Not Found","code":"no_such_route"})");
  CHECK(get("push").response().header("Allow") == "POST");
}

TEST_CASE_FIXTURE(Served, "what lies beyond Queen's core is refused by name") {
  for (const char* path : {"kv/locks/a", "timers", "ephemeral/push", "traces", "fetch", "partitions/changed",
                           "system/maintenance/pop", "analytics/system", "resources/overview",
                           "status/buffers", "/streams/v1/cycle"}) {
    CAPTURE(path);
    CHECK(get(path).status() == 400);
    CHECK(post(path, "{}")["code"].string() == "not_supported");
  }
  CHECK(get("consumer-groups/lagging")["code"].string() == "not_supported");
  CHECK(get("timers")["error"].string() == "ackbridge does not support timers");
}

TEST_CASE("each role reaches its routes and no others, and the token names the producer") {
  using config::Role;
  Served served(test::PostgresServer::shared().fresh_url(), {.host = "127.0.0.1",
                                                             .token = "a",
                                                             .tokens = {{"shop", "p", Role::write_only},
                                                                        {"viewer", "r", Role::read_only},
                                                                        {"worker", "w", Role::read_write}}});
  // Each letter is a token that may; `-` is none.
  for (const auto& [method, path, expected] :
       std::vector<std::array<std::string, 3>>{{"GET", "/health", "-prwa"},
                                               {"GET", "/metrics", "-prwa"},
                                               {"GET", "/metrics/prometheus", "-prwa"},
                                               {"POST", "/api/v1/push", "pwa"},
                                               {"GET", "/api/v1/messages", "rwa"},
                                               {"GET", "/api/v1/dlq", "rwa"},
                                               {"HEAD", "/api/v1/resources/queues", "rwa"},
                                               {"GET", "/api/v1/pop/queue/q", "wa"},
                                               {"GET", "/api/v1/%70op/queue/q/", "wa"},
                                               {"GET", "/api/v1/pop", "wa"},
                                               {"POST", "/api/v1/ack", "wa"},
                                               {"POST", "/api/v1/transaction", "wa"},
                                               {"POST", "/api/v1/configure", "wa"},
                                               {"POST", "/api/v1/consumer-groups/g/queues/q/seek", "wa"},
                                               {"DELETE", "/api/v1/dlq", "wa"},
                                               {"DELETE", "/api/v1/consumer-groups/g", "a"},
                                               {"DELETE", "/api/v1/consumer-groups/g/queues/q", "a"},
                                               {"DELETE", "/api/v1/resources/queues/q", "a"}}) {
    std::string admitted;
    for (const char token : std::string_view("-prwa")) {
      const int status =
          http::Client({.url = served.url(), .token = std::string(token == '-' ? 0 : 1, token)})
              .send({.method = method, .target = path})
              .value()
              .status;
      if (status != (token == '-' ? 401 : 403)) admitted += token;
    }
    CHECK_MESSAGE(admitted == expected, method, " ", path);
  }
  REQUIRE(http::Client({.url = served.url(), .token = "p"})
              .post("/api/v1/push", R"({"items":[{"queue":"q","payload":1,"producerSub":"forged"}]})"));
  CHECK(served.pop("q")["messages"][0]["producerSub"].string() == "shop");
}

TEST_CASE_FIXTURE(Served, "a request past a limit is refused with that limit") {
  const Json large = post("push", std::string((size_t{64} << 20) + 1, ' '));
  CHECK(large.status() == 413);
  CHECK(large["error"].string().contains("67108864 bytes"));
  std::string zeros(2'000'000, '0');
  for (size_t at = 1; at < zeros.size(); at += 2) zeros[at] = ',';
  CHECK(post("push", R"({"items":[)" + zeros + "0]}")["error"].string().contains("more than 1000000 values"));
  CHECK(post("push", R"({"items":[{"queue":"q","payload":[)" + zeros + "0]}]}").status() == 201);
}

TEST_CASE_FIXTURE(Served,
                  "a thousand parked long polls leave other requests answered, and each gets its message") {
  constexpr int count = 1000;
  std::list<test::RawSocket> polls;
  for (int index = 0; index < count; ++index) {
    polls.emplace_back(port()).send(
        "GET /api/v1/pop/queue/idle?wait=true&timeout=600000&batch=1 HTTP/1.1\r\n\r\n");
  }
  REQUIRE(test::eventually(
      [&] { return get("/metrics/prometheus").response().body.contains("\nqueen_long_polls 1000\n"); }));
  push("busy", {"m"});
  CHECK(ack(pop("busy")["messages"][0])["success"].text() == "true");
  CHECK(get("/health").status() == 200);

  std::string items;
  for (int index = 0; index < count; ++index)
    items += fill(R"(,{"queue":"idle","partition":"$1","payload":1})", {std::to_string(index)});
  REQUIRE(post("push", fill(R"({"items":[$1]})", {items.substr(1)})).status() == 201);
  CHECK(std::ranges::count_if(polls, [](const test::RawSocket& poll) {
          return poll.read().starts_with("HTTP/1.1 200");
        }) == count);
}

TEST_CASE("while the database is away every route says so in its own way, and then recovers") {
  test::PostgresServer& postgres = test::PostgresServer::shared();
  test::Proxy proxy(postgres.port());
  Served served(postgres.url(postgres.create_database(), proxy.port()));
  served.push("q", {"a"});
  const Json message = served.pop("q")["messages"][0];
  CHECK(served.get("/health")["database"].string() == "connected");

  proxy.stop();
  CHECK(served.post("push", R"({"items":[{"queue":"q","payload":1}]})").status() == 503);
  CHECK(served.pop("other")["error"].string().starts_with("pop failed: "));
  CHECK(served.ack(message)["error"].string().starts_with("ack failed: "));
  CHECK(served.post("transaction", R"({"operations":[{"type":"push","queue":"q"}]})")["reason"].string() ==
        "db_error");
  CHECK(served.get("/health").status() == 503);
  CHECK(served.get("/status").status() == 200);

  proxy.start();
  CHECK(test::eventually([&] { return served.ack(message)["success"].text() == "true"; }));
}

TEST_CASE("long polls past their limit are told to come back, and leave room for other requests") {
  Served served(test::PostgresServer::shared().fresh_url(), {.host = "127.0.0.1"}, {.connections_max = 8});
  served.push("full", {"a"});
  std::vector<std::future<int>> polls(7);
  for (auto& poll : polls) {
    poll = std::async(std::launch::async, [url = served.url()] {
      return http::Client({.url = url})
          .send({.target = "/api/v1/pop/queue/idle?wait=true&timeout=90000", .wait = 90s})
          .value()
          .status;
    });
  }
  const auto has_ended = [](const auto& poll) { return poll.wait_for(0s) == std::future_status::ready; };
  REQUIRE(test::eventually([&] { return std::ranges::any_of(polls, has_ended); }));
  const Json refusal = served.pop("idle", "wait=true");
  CHECK(refusal["error"].string() == "the server is at its limit of 6 long polls");
  CHECK(refusal.response().header("Retry-After") == "1");
  CHECK(served.ack(served.pop("full", "wait=true")["messages"][0])["success"].text() == "true");
  served.stop();
  CHECK(std::ranges::count(polls, 204, [](auto& poll) { return poll.get(); }) == 6);
}

}  // namespace
}  // namespace ackbridge::queue
