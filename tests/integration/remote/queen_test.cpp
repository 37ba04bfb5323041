// A remote queue through Queen's API. The far side is this project's server, behind a relay that can answer
// as Queen does when it is in trouble.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <mutex>

#include "http/client.h"
#include "http/server.h"
#include "http/url.h"
#include "support/sites/cue.h"
#include "support/sites/rig.h"

namespace ackbridge::test {
namespace {

std::unique_ptr<Site> queen() { return remote_site("queen"); }

Direction each_queen_direction() {
  const auto stream = [] { return stream_site(); };
  Direction chosen;
  SUBCASE("stream-queen") { chosen = {"stream-queen", stream, queen}; }
  SUBCASE("queen-stream") { chosen = {"queen-stream", queen, stream}; }
  SUBCASE("queen-queen") { chosen = {"queen-queen", queen, {}}; }
  return chosen;
}

std::string url_in(const std::string& settings) {
  const size_t begin = settings.find("http://");
  return settings.substr(begin, settings.find('"', begin) - begin);
}

class Relay {
 public:
  // May answer in the server's place. Gets the path's last segment, and runs for one request at a time.
  using Meddler =
      std::function<std::optional<http::Response>(const std::string& call, const std::string& body)>;

  Relay(const Site& site, Meddler meddler)
      : far_(url_in(site.settings(Via::direct))),
        meddler_(std::move(meddler)),
        server_(
            http::Server::start({.host = "127.0.0.1"},
                                {.handle = [this](const http::Request& request) { return relay(request); }})
                .value()) {}

  // The rig's config, with the relay in place of the server.
  [[nodiscard]] std::string config(Rig& rig, Route route) const {
    route.via = Via::direct;
    std::string text = rig.config(route);
    return text.replace(text.find(far_), far_.size(), fmt::format("http://127.0.0.1:{}", server_->port()));
  }

 private:
  http::Response relay(const http::Request& request) {
    {
      const std::lock_guard lock(mutex_);
      if (auto response = meddler_(request.path.back(), request.body)) return *response;
    }
    std::string target;
    for (const std::string& segment : request.path) target += '/' + http::percent_encode(segment);
    for (const auto& [name, value] : request.query)
      target += fmt::format("{}{}={}", target.contains('?') ? '&' : '?', name, http::percent_encode(value));
    const auto reply = http::Client({.url = far_}).send({request.method, target, request.body}).value();
    return {reply.status, reply.body};
  }

  std::string far_;
  std::mutex mutex_;
  Meddler meddler_;
  std::unique_ptr<http::Server> server_;
};

}  // namespace

TEST_CASE("through Queen's API, retries and dead letters keep each partition's order") {
  Rig rig(each_queen_direction());
  INFO(rig.logs());
  rig.put(cues(0, 100, 4));
  rig.put(cues(100, 4, 4, R"("act":"retry","times":2)"));
  rig.put({cue(999, "k0", R"("act":"dead_letter")")});
  rig.put(cues(104, 96, 4));
  rig.start({.handler = "puppet", .keyed = true, .settings = "workers: 3, retry: {backoff: 20ms}"});
  CHECK(audit(rig.outputs_when_drained(), 200, 4).empty());
  REQUIRE(rig.dead_letters().size() == 1);
  CHECK(rig.dead_letters()[0].reason == "the cue says so");
}

TEST_CASE("through Queen's API, a lost reply repeats nothing") {
  Rig rig(each_queen_direction());
  INFO(rig.logs());
  Site& far = rig.source().is_queue() ? rig.source() : rig.destination();
  rig.start({.keyed = true, .source = "lease: 2s"}).wait_ready();
  const bool is_both = &rig.source() == &rig.destination();
  far.proxy().arm({.marker = is_both                   ? "/api/v1/transaction"
                             : rig.source().is_queue() ? "/api/v1/ack/batch"
                                                       : "/api/v1/push"});
  rig.put(cues(0, 2000, 8));
  CHECK(audit(rig.outputs_when_drained(), 2000, 8).empty());
  CHECK(far.proxy().sprung());
}

TEST_CASE("through Queen's API, kills lose and repeat nothing") {
  Rig rig(each_queen_direction());
  INFO(rig.logs());
  rig.put(cues(0, 3000, 10, R"("sleep_ms":1)"));
  Daemon& daemon =
      rig.start({.handler = "puppet", .keyed = true, .settings = "workers: 4", .source = "lease: 1s"});
  for (int kills = 0; kills < 2; ++kills) {
    const size_t before = rig.outputs().size();
    REQUIRE(eventually([&] { return rig.outputs().size() > before; }));
    daemon.kill();
    daemon.start();
  }
  CHECK(audit(rig.outputs_when_drained(), 3000, 10).empty());
}

TEST_CASE("through Queen's API, an edited destination is refused after a crash, and taken after a stop") {
  bool is_from_queen = false;
  SUBCASE("the source's outputs go to another broker") { is_from_queen = true; }
  SUBCASE("the outputs go to another partition") {}
  Rig rig(is_from_queen ? queen() : stream_site(), is_from_queen ? stream_site() : queen());
  INFO(rig.logs());
  const Route route{.source = "lease: 1s"};
  const std::string edited =
      is_from_queen ? config_of(route, rig.source(), rig.source()) : rig.config({.slot = "partition: other"});
  const auto restart = [&](Daemon& daemon, const std::string& config) {
    daemon.configure(config);
    daemon.start();
  };
  Daemon& daemon = rig.start(route);
  rig.put(cues(0, 1));
  REQUIRE(rig.outputs_when_drained().size() == 1);
  REQUIRE(daemon.stop() == 0);
  restart(daemon, edited);
  rig.put(cues(1, 1));
  REQUIRE(eventually([&] { return daemon.settled("r", "ack") == 1; }));
  REQUIRE(daemon.stop() == 0);

  // Killed with the outputs stored and the inputs not yet acknowledged.
  restart(daemon, rig.config(route));
  rig.put(cues(2, 1));
  REQUIRE(eventually([&] { return daemon.settled("r", "ack") == 1; }));
  const size_t before = rig.outputs().size();
  rig.source().proxy().arm(
      {Trap::Kind::stall_request, is_from_queen ? R"("completed")" : "XACK', group.replays"});
  rig.put(cues(3, 1));
  REQUIRE(eventually([&] { return rig.outputs().size() == before + 1; }));
  daemon.kill();
  rig.source().proxy().cut();
  restart(daemon, edited);
  CHECK(eventually([&] { return daemon.log().contains("no longer the route's destination"); }));
  daemon.stop();
  restart(daemon, rig.config(route));
  CHECK(rig.outputs_when_drained().size() == before + 1);
}

TEST_CASE("a push that Queen has not confirmed is sent again, after the pause that it asks for") {
  Rig rig(stream_site(), queen());
  const std::vector<http::Response> troubles{
      {201, R"([{"index":0,"status":"buffered"}])"},
      {200, R"({"success":false,"error":"pool"})"},
      {201, "[]"},
      {200, "<html>a login page</html>"},
      {429, R"({"error":"slow down"})", "application/json", {{"Retry-After", "1"}}},
  };
  std::vector<std::pair<Clock::time_point, std::string>> pushes;
  const Relay relay(rig.destination(), [&](const std::string& call, const std::string& body) {
    if (call == "push") pushes.emplace_back(Clock::now(), body);
    return call == "push" && pushes.size() <= troubles.size() ? std::optional(troubles[pushes.size() - 1])
                                                              : std::nullopt;
  });
  rig.put(cues(0, 1));
  Daemon daemon(relay.config(rig, {}));
  INFO(daemon.log());
  CHECK(numbers(rig.outputs_when_drained()) == Numbers{0});
  daemon.stop();
  REQUIRE(pushes.size() == troubles.size() + 1);
  CHECK(pushes.back().second == pushes.front().second);
  CHECK(pushes.back().first - pushes[troubles.size() - 1].first >= 1s);
  CHECK(rig.dead_letters().empty());
}

TEST_CASE("old backlog, which Queen cannot dead-letter, goes to a queue of its own") {
  Rig rig(queen(), stream_site());
  const Relay relay(rig.source(), [](const std::string& call, const std::string& body) {
    return call == "batch" && body.contains(R"("status":"dlq")")
               ? std::optional(http::Response{200, R"([{"success":false,"error":"unresolvable ack"}])"})
               : std::nullopt;
  });
  rig.put({cue(0), cue(9, "k", R"("act":"dead_letter")"), cue(1)});
  const Daemon daemon(relay.config(rig, {.handler = "puppet", .source = "lease: 2s"}));
  INFO(daemon.log());
  CHECK(numbers(rig.outputs_when_drained()) == Numbers{0, 1});
  CHECK(numbers(rig.source().stored("in.dead.r")) == Numbers{9});
}

TEST_CASE("an output that the queue already holds does not cost its transaction's others") {
  Rig rig(queen(), nullptr);
  bool has_refused = false;
  const Relay relay(rig.source(), [&](const std::string& call, const std::string&) {
    return call == "transaction" && !std::exchange(has_refused, true)
               ? std::optional(http::Response{200, R"({"success":false,"reason":"duplicate","error":"x"})"})
               : std::nullopt;
  });
  rig.put(cues(0, 20, 2));
  Daemon daemon(relay.config(rig, {}));
  CHECK(audit(rig.outputs_when_drained(), 20, 2).empty());
  daemon.stop();
  CHECK(has_refused);
}

TEST_CASE("the bridge refuses what is malformed or out of turn, and serves on") {
  Rig rig(remote_site(), nullptr);
  http::Client client({.url = url_in(rig.source().settings(Via::direct))});
  for (const char* side : {"source", "sink", "console"}) {
    for (const char* call : {"open", "read", "settle", "commit", "follow", "none"}) {
      for (const std::string& body : {std::string(), std::string(40, '\xff'), std::string("\x7f\x01")}) {
        CHECK(client.post(fmt::format("/ackbridge/v1/name/{}.{}", side, call), body).value().status == 409);
      }
    }
  }
  rig.put(cues(0, 5));
  rig.start({});
  CHECK(audit(rig.outputs_when_drained(), 5, 1).empty());
}

}  // namespace ackbridge::test
