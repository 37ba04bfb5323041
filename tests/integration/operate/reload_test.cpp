#include <filesystem>

#include "operator.h"

namespace ackbridge::test {
namespace {

namespace fs = std::filesystem;

std::string stream_route(std::string_view name, std::string_view more = "") {
  return fmt::format(
      "  {0}: {{source: {{broker: redis, stream: {0}}}, out: {{main: {{broker: redis, "
      "stream: {0}-out}}}}{1}}}\n",
      name, more);
}

struct Reloading {
  std::unique_ptr<Site> site = stream_site();
  std::string head = fmt::format("brokers: {{redis: {}}}\n", site->settings(Via::direct));

  [[nodiscard]] bool delivers(const std::string& route) const {
    const size_t before = site->stored(route + "-out").size();
    site->put(route, cues(0, 1));
    return eventually([&] { return site->stored(route + "-out").size() == before + 1; });
  }
};

bool reload_has_failed(const Daemon& daemon) { return daemon.metric("ackbridge_reload_failed") == 1; }

bool has_restarted(const Daemon& daemon, std::string_view route) {
  return daemon.log().contains(fmt::format("route `{}`: changed or removed", route));
}

std::string edition(std::string_view name) {
  return read_file(build_path(fmt::format("tests/integration/operate/{0}/stamp_{0}.so", name)));
}

}  // namespace

TEST_CASE_FIXTURE(Reloading,
                  "saving the file adds, changes and removes routes, and leaves the others alone") {
  Daemon daemon(head + "routes:\n" + stream_route("same") + stream_route("edited") + stream_route("gone"));
  INFO(daemon.log());
  daemon.wait_ready();
  REQUIRE(delivers("same"));
  daemon.configure(head + "routes:\n" + stream_route("added") + "# a comment\n" + stream_route("same") +
                   stream_route("edited", ", batch: 5"));
  CHECK(delivers("added"));
  CHECK(delivers("edited"));
  CHECK(eventually([&] { return occurrences(daemon.log(), "route `edited`: running") == 2; }));
  CHECK(has_restarted(daemon, "edited"));
  CHECK(!has_restarted(daemon, "same"));
  CHECK(daemon.settled("same", "ack") == 1);
  CHECK(!daemon.get("/metrics").body.contains("gone"));
  REQUIRE(eventually([&] { return site->traces().consumer_names == 3; }));
}

TEST_CASE_FIXTURE(Reloading, "a broken file leaves the routes running, and shows until it is mended") {
  const std::string good = head + "routes:\n" + stream_route("a");
  Daemon daemon(good);
  INFO(daemon.log());
  daemon.wait_ready();
  daemon.configure(head + "routes:\n" + stream_route("a", ", wokers: 2"));
  REQUIRE(eventually([&] { return reload_has_failed(daemon); }));
  CHECK(daemon.log().contains("ackbridge.yaml:3:"));
  const Finished status = command(daemon, {"status"});
  CHECK(status.status == 78);
  CHECK(status.errors.contains("did you mean `workers`"));
  CHECK(status.errors.contains("--url"));
  const Finished asked = run({.arguments = {build_path("ackbridge"), "status", "--ready", "--url",
                                            fmt::format("http://127.0.0.1:{}", daemon.admin_port())}});
  CHECK(asked.status == 0);
  CHECK(asked.output.contains("a      running"));
  CHECK(asked.output.contains("did you mean `workers`"));
  CHECK(daemon.ready());
  CHECK(delivers("a"));

  daemon.configure(good);
  CHECK(eventually([&] { return !reload_has_failed(daemon); }));
  CHECK(!has_restarted(daemon, "a"));
}

TEST_CASE_FIXTURE(Reloading, "an editor's rename, a swapped symlink and a new file in a folder all reload") {
  const TempFolder folder;
  const std::string first = head + "routes:\n" + stream_route("a");
  const std::string second = first + stream_route("b");
  folder.write("v1/routes.yaml", first);
  folder.write("v2/routes.yaml", second);
  // As Kubernetes mounts a ConfigMap.
  fs::create_symlink("v1", folder.path("..data"));
  fs::create_symlink("..data/routes.yaml", folder.path("routes.yaml"));

  std::string watched = folder.path("routes.yaml");
  std::function<void()> change;
  SUBCASE("rename") {
    change = [&] { fs::rename(folder.write(".routes.yaml.swp", second), folder.path("routes.yaml")); };
  }
  SUBCASE("symlink") {
    change = [&] {
      fs::create_symlink("v2", folder.path("..data_tmp"));
      fs::rename(folder.path("..data_tmp"), folder.path("..data"));
    };
  }
  SUBCASE("folder") {
    watched = folder.path();
    change = [&] { folder.write("more.yaml", "routes:\n" + stream_route("b")); };
  }
  const Process daemon({.arguments = {build_path("ackbridge"), "run", "-c", watched}});
  INFO(daemon.errors());
  REQUIRE(delivers("a"));
  change();
  CHECK(delivers("b"));
}

TEST_CASE_FIXTURE(Reloading, "SIGHUP reloads, and restarts nothing that is unchanged") {
  Daemon daemon(head + "routes:\n" + stream_route("a"));
  daemon.wait_ready();
  daemon.process().signal(SIGHUP);
  CHECK(eventually([&] { return daemon.metric("ackbridge_reloads_total") == 1; }));
  CHECK(!has_restarted(daemon, "a"));
}

TEST_CASE_FIXTURE(Reloading, "a plugin is taken up once it is whole, and not before") {
  const TempFolder plugins;
  plugins.write("stamp.so", edition("old"));
  Daemon daemon(head + fmt::format("plugins: {}\nroutes:\n", plugins.path()) +
                stream_route("a", ", handler: stamp") + stream_route("other"));
  INFO(daemon.log());
  const auto stamped = [&] { return delivers("a") ? site->stored("a-out").back().headers.at(0).second : ""; };
  CHECK(stamped() == "old");

  plugins.write("stamp.so", edition("new").substr(0, 2000));
  REQUIRE(eventually([&] { return reload_has_failed(daemon); }));
  CHECK(daemon.log().contains("stamp.so"));
  CHECK(command(daemon, {"status"}).output.contains("stamp.so"));
  CHECK(stamped() == "old");

  plugins.write("stamp.so", edition("new"));
  REQUIRE(eventually([&] { return occurrences(daemon.log(), "route `a`: running") == 2; }));
  CHECK(stamped() == "new");
  CHECK(!has_restarted(daemon, "other"));
}

TEST_CASE_FIXTURE(Reloading,
                  "a rotated token is taken up on the same port, and a busy port changes nothing") {
  const TempFolder secrets;
  const auto config = [&](std::string_view port) {
    return head + fmt::format("admin: {{listen: \"127.0.0.1:{}\", token: \"${{file:{}}}\"}}\n", port,
                              secrets.path("token"));
  };
  secrets.write("token", "the-first-token\n");
  Daemon daemon(config("${ADMIN_PORT}"));
  INFO(daemon.log());
  daemon.wait_ready();
  CHECK(daemon.get("/api/status").status == 401);
  secrets.write("token", "the-second-token\n");
  CHECK(eventually([&] { return command(daemon, {"status", "--ready"}).status == 0; }));

  daemon.configure(config(std::to_string(site->proxy().port())));
  CHECK(eventually([&] { return daemon.log().contains("not reloaded"); }));
  CHECK(daemon.ready());
}

TEST_CASE_FIXTURE(Reloading, "a host that cannot be listened on leaves the listener as it is") {
  Daemon daemon(head);
  INFO(daemon.log());
  daemon.wait_ready();
  // Not a valid name, so no resolver is asked.
  daemon.configure(head + "admin: {listen: 'no..such:${ADMIN_PORT}', auth: none}\n");
  CHECK(eventually([&] { return reload_has_failed(daemon); }));
  CHECK(daemon.log().contains("not reloaded: cannot listen"));
}

TEST_CASE_FIXTURE(Reloading, "a secret that a reload has missed is taken up when it appears") {
  const TempFolder secrets;
  Daemon daemon(head);
  INFO(daemon.log());
  daemon.wait_ready();
  daemon.configure(head + "routes:\n" +
                   stream_route("a", fmt::format(", batch: '${{file:{}}}'", secrets.path("late"))));
  REQUIRE(eventually([&] { return reload_has_failed(daemon); }));
  secrets.write("late", "5");
  CHECK(delivers("a"));
}

TEST_CASE_FIXTURE(Reloading, "after a replay, a message that crashed its handler runs again") {
  const auto config = [&](const char* handler) {
    return head + fmt::format("plugins: {}\nroutes:\n", Route().plugins) +
           stream_route("a", fmt::format("{}, retry: {{attempts: 1}}", handler));
  };
  Daemon daemon(config(", handler: puppet"));
  INFO(daemon.log());
  site->put("a", cues(0, 1, 1, R"("act":"abort")"));
  REQUIRE(eventually([&] { return site->dead_letters("a", "a").size() == 1; }));
  daemon.configure(config(""));
  REQUIRE(eventually([&] { return occurrences(daemon.log(), "route `a`: running") == 3; }));
  output_of(daemon, {"replay", "a", "--from", "oldest", "--yes"});
  CHECK(eventually([&] { return site->stored("a-out").size() == 1; }));
  CHECK(site->dead_letters("a", "a").size() == 1);
}

TEST_CASE("reloads under load lose, repeat and reorder nothing") {
  std::string name;
  for (const char* each : {"stream-stream", "stream-queue", "queue-stream"}) {
    SUBCASE(each) { name = each; }
  }
  Rig rig(direction_named(name));
  INFO(rig.logs());
  const auto route = [](int round) {
    return Route{.handler = "puppet", .keyed = true, .settings = fmt::format("workers: {}", 1 + round)};
  };
  Daemon& daemon = rig.start(route(0));
  daemon.wait_ready();
  long long sent = 0;
  for (int round = 1; round <= 4; ++round) {
    daemon.configure(rig.config(route(round)));
    daemon.process().signal(SIGHUP);
    REQUIRE(eventually([&] {
      rig.put(cues(std::exchange(sent, sent + 500), 500, 10));
      return occurrences(daemon.log(), "route `r`: running") == static_cast<size_t>(round) + 1;
    }));
  }
  CHECK(audit(rig.outputs_when_drained(), sent, 10).empty());
}

TEST_CASE_FIXTURE(Reloading, "a handler's crash while the file is broken does not end the daemon") {
  const std::string good = head + fmt::format("plugins: {}\nroutes:\n", Route().plugins) +
                           stream_route("a", ", handler: puppet, retry: {attempts: 1}");
  Daemon daemon(good);
  INFO(daemon.log());
  daemon.wait_ready();
  daemon.configure("routes: [");
  REQUIRE(eventually([&] { return reload_has_failed(daemon); }));
  site->put("a", cues(0, 1, 1, R"("act":"abort")"));
  REQUIRE(eventually([&] { return daemon.log().contains("waiting for the config to be mended"); }));
  daemon.configure(good);
  CHECK(delivers("a"));
  CHECK(site->dead_letters("a", "a").size() == 1);
}

}  // namespace ackbridge::test
