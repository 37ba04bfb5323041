#include <algorithm>
#include <future>

#include "fixture.h"
#include "support/proxy.h"

namespace ackbridge::queue {
namespace {

TEST_CASE_FIXTURE(Served, "an unknown route is a 404, and a wrong method a 405") {
  const Json unknown = get("nothing");
  CHECK(unknown.status() == 404);
  CHECK(unknown.text() == R"({"error":"Not Found","code":"no_such_route"})");
  CHECK(get("push").response().header("Allow") == "POST");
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
      return http::Client({.url = url}).get("/api/v1/pop/queue/idle?wait=true&timeout=90000", 90s).value().status;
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
