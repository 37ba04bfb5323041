// The daemon under a service manager: signals, notifications, logs and metrics.
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "http/client.h"
#include "json/document.h"
#include "operator.h"
#include "support/raw_socket.h"

namespace ackbridge::test {
namespace {

// What systemd does for Type=notify.
class Notifications {
 public:
  Notifications() {
    sockaddr_un address{.sun_family = AF_UNIX};
    path().copy(address.sun_path, sizeof address.sun_path - 1);
    REQUIRE(bind(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0);
  }
  Notifications(const Notifications&) = delete;
  Notifications& operator=(const Notifications&) = delete;
  ~Notifications() { close(socket_); }

  [[nodiscard]] std::string path() const { return folder_.path("notify"); }

  // Passes over those before it.
  [[nodiscard]] bool await(std::string_view beginning) const {
    return eventually([&] {
      std::string text(256, '\0');
      return recv(socket_, text.data(), text.size(), MSG_DONTWAIT) > 0 && text.starts_with(beginning);
    });
  }

 private:
  TempFolder folder_;
  int socket_ = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
};

// Runs `script` in a shell, where $0 is ackbridge and $1 a config file.
Process in_shell(const std::string& script, const std::string& config_path) {
  return Process({.arguments = {"bash", "-c", script, build_path("ackbridge"), config_path}});
}

}  // namespace

TEST_CASE("systemd hears of the start, a reload and the stop, and its watchdog is fed through an outage") {
  Rig rig(direction_named("stream-stream"));
  const Notifications notifications;
  rig.source().proxy().stop();
  Daemon& daemon = rig.start({}, {.environment = {"NOTIFY_SOCKET=" + notifications.path()}});
  CHECK(notifications.await("READY=1"));
  CHECK(notifications.await("WATCHDOG=1"));
  CHECK(daemon.get("/readyz").status == 503);
  CHECK(daemon.get("/healthz").status == 200);

  rig.source().proxy().start();
  daemon.wait_ready();
  daemon.process().signal(SIGHUP);
  CHECK(notifications.await("RELOADING=1\nMONOTONIC_USEC="));
  CHECK(notifications.await("READY=1"));
  CHECK(daemon.stop() == 0);
  CHECK(notifications.await("STOPPING=1"));
}

TEST_CASE("only a bad config exits, with 78") {
  const Daemon daemon("brokers: {redis: {ulr: x}}");
  CHECK(daemon.process().wait() == 78);
  CHECK(daemon.log().contains("ackbridge.yaml:1:19"));
}

TEST_CASE("SIGTERM ends the daemon with 0 during a blocked read, an outage or a silence") {
  Rig rig(direction_named("stream-queue"));
  INFO(rig.logs());
  Daemon& daemon = rig.start({});
  daemon.wait_ready();
  SUBCASE("blocked read") {}
  SUBCASE("outage") {
    rig.destination().proxy().stop();
    REQUIRE(eventually([&] { return !daemon.ready(); }));
  }
  SUBCASE("silence") {
    rig.source().proxy().stall(true);
    rig.destination().proxy().stall(true);
  }
  CHECK(daemon.stop() == 0);
}

TEST_CASE("SIGTERM ends the daemon with 0 as PID 1, which has no default for it") {
  const std::string isolate = "unshare --user --map-root-user --pid --fork --kill-child";
  if (run({.arguments = {"bash", "-c", isolate + " true"}}).status != 0) {
    MESSAGE("not run: this system allows no user namespaces");
    return;
  }
  Rig rig(direction_named("stream-stream"));
  const TempFolder folder;
  const Process parent =
      in_shell("exec " + isolate + R"( "$0" run -c "$1")", folder.write("c.yaml", rig.config({})));
  REQUIRE(eventually([&] { return parent.errors().contains("starting"); }));
  const pid_t daemon = std::stoi(read_file(fmt::format("/proc/{0}/task/{0}/children", parent.pid())));
  REQUIRE(read_file(fmt::format("/proc/{}/status", daemon)).contains(fmt::format("NSpid:\t{}\t1\n", daemon)));
  kill(daemon, SIGTERM);
  CHECK(parent.wait() == 0);
}

TEST_CASE("SIGTERM answers a long poll") {
  PostgresServer& server = PostgresServer::shared();
  const uint16_t port = free_port();
  Daemon daemon(fmt::format(R"(brokers: {{queue: {{url: "{}", serve: {{listen: "127.0.0.1:{}"}}}}}})",
                            server.url(server.create_database()), port));
  daemon.wait_ready();
  const RawSocket poll(port);
  poll.send(
      "GET /api/v1/pop/queue/q?consumerGroup=g&wait=true&timeout=60000 HTTP/1.1\r\nHost: localhost\r\n\r\n");
  http::Client client({.url = fmt::format("http://127.0.0.1:{}", port)});
  REQUIRE(eventually([&] { return client.get("/api/v1/resources/queues/q").value().status == 200; }));
  daemon.process().signal(SIGTERM);
  CHECK(poll.read().starts_with("HTTP/1.1 204"));
  CHECK(daemon.process().wait() == 0);
}

TEST_CASE("a closed log pipe does not end the daemon") {
  Rig rig(direction_named("stream-stream"));
  const TempFolder folder;
  const Process daemon =
      in_shell(R"(exec "$0" run -c "$1" 2> >(head -c 1))", folder.write("c.yaml", rig.config({})));
  rig.put(cues(0, 1));
  REQUIRE(rig.outputs_when_drained().size() == 1);
  rig.source().proxy().cut();
  rig.put(cues(1, 1));
  CHECK(rig.outputs_when_drained().size() == 2);
}

TEST_CASE("a route that fails makes the daemon unready while its broker answers, and comes back") {
  const auto redis = std::make_shared<RedisServer>();
  Rig rig(stream_site(redis), nullptr);
  INFO(rig.logs());
  Daemon& daemon = rig.start({});
  daemon.wait_ready();
  redis->call({"SET", "out", "text"});
  rig.put(cues(0, 1));
  CHECK(eventually([&] { return daemon.get("/readyz").body == "route `r` is waiting\n"; }));
  CHECK(daemon.metric("ackbridge_broker_up") == 1);
  redis->call({"DEL", "out"});
  CHECK(rig.outputs_when_drained().size() == 1);
  daemon.wait_ready();
}

TEST_CASE("lines for the journal carry a priority and no time") {
  const TempFolder folder;
  const auto config = fmt::format("brokers: {{redis: {{url: 'redis://127.0.0.1:{}'}}}}", free_port());
  const Process daemon =
      in_shell(R"sh(JOURNAL_STREAM=$(stat -Lc %d:%i /proc/$$/fd/2) exec "$0" run -c "$1")sh",
               folder.write("c.yaml", config));
  CHECK(eventually([&] { return daemon.errors().contains("\n<4>waiting: "); }));
  CHECK(daemon.errors().starts_with("<6>ackbridge "));
}

TEST_CASE("JSON logs are one object a line, and an error that repeats is summarised") {
  Rig rig(direction_named("stream-stream"));
  const std::string good = rig.config({}) + "log: {format: json}\n";
  const Notifications notifications;
  Daemon daemon(good, {.environment = {"NOTIFY_SOCKET=" + notifications.path()}});
  INFO(daemon.log());
  daemon.wait_ready();
  daemon.configure(good + "\"quote\\\"d\": 1\n");
  for (int count = 1; count <= 10; ++count) {
    REQUIRE(notifications.await("READY=1\nSTATUS=The last reload failed"));
    if (count < 10) daemon.process().signal(SIGHUP);
  }
  REQUIRE(daemon.stop() == 0);

  const std::string log = daemon.log();
  CHECK(occurrences(log, "not reloaded") == 4);
  CHECK(occurrences(log, " (7 more times)") == 1);
  for (const auto line : std::views::split(std::string_view(log).substr(0, log.size() - 1), '\n')) {
    const auto document = json::Document::parse(std::string_view(line));
    REQUIRE(document);
    for (const char* name : {"time", "level", "message"}) CHECK(document->root().find(name) != nullptr);
  }
}

TEST_CASE("a traceparent passes from an input to each of its outputs") {
  Rig rig(direction_named("stream-stream"));
  rig.start({.handler = "puppet"});
  const Pairs context{{"traceparent", "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"},
                      {"tracestate", "a=1"}};
  Sample traced = cue(0, "k", R"("outputs":2)");
  traced.headers = {context[0], {"other", "stays behind"}, context[1]};
  rig.put({traced, cue(1)});
  const auto& outputs = rig.outputs_when_drained();
  REQUIRE(outputs.size() == 3);
  CHECK(outputs[0].headers == context);
  CHECK(outputs[1].headers == context);
  CHECK(outputs[2].headers.empty());
}

TEST_CASE("each metric of the example alerts exists, and each alert is in the manual") {
  Rig rig(direction_named("stream-stream"));
  Daemon& daemon = rig.start({.handler = "puppet"});
  rig.put(cues(0, 1, 1, R"("act":"retry_after","delay_ms":600000)"));
  REQUIRE(eventually([&] { return daemon.metric("ackbridge_oldest_pending_seconds") > 0; }));
  const std::string metrics = daemon.get("/metrics").body;
  const std::string manual = read_file(source_path("docs/operations.md"));
  const std::string rules = read_file(source_path("config/alerts.rules"));
  const auto words_from = [&](std::string_view beginning) {
    std::vector<std::string> words;
    for (size_t at = rules.find(beginning); at != std::string::npos; at = rules.find(beginning, at + 1))
      words.push_back(rules.substr(at, rules.find_first_of(" \n[{", at) - at));
    REQUIRE(words.size() > 5);
    return words;
  };
  for (const std::string& name : words_from("ackbridge_"))
    CHECK_MESSAGE(metrics.contains("TYPE " + name + ' '), name);
  for (const std::string& alert : words_from("Ackbridge")) CHECK_MESSAGE(manual.contains(alert), alert);
}

}  // namespace ackbridge::test
