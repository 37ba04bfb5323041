#include "support/files.h"

#include <cstdlib>

#include "unit/config/configs.h"

namespace ackbridge::config {
namespace {

const std::string route_a = "routes:\n  a: {handler: h, source: {broker: redis, stream: s}}\n";
const std::string route_b = "routes:\n  b: {handler: h, source: {broker: redis, stream: '${file:name}'}}\n";

TEST_CASE("a folder's YAML files are merged, and every file that was read is listed") {
  const test::TempFolder folder;
  const std::vector files = {folder.write("10.yaml", two_brokers + route_a), folder.write("20.yml", route_b),
                             folder.write("30.yaml", "# routes:\n"), folder.write("40.yaml", "routes:\n"),
                             folder.write("name", "t\n")};
  for (const char* other : {".10.yaml", "10.yaml~", "notes.txt"}) folder.write(other, "{");
  const auto config = load(folder.path());
  REQUIRE_MESSAGE(config, render(config.error()));
  REQUIRE(config->routes.size() == 2);
  CHECK(config->routes[1].source.name == "t");
  CHECK(config->routes[1].place.file == files[1]);
  CHECK(config->files == files);
}

TEST_CASE("a name or a key in two files of a folder is refused with both places") {
  const test::TempFolder folder;
  CHECK(render(load(folder.path()).error()).contains("no `*.yaml`"));
  const std::string first = folder.write("1.yaml", two_brokers + route_a + "log: {level: warn}\n");
  const std::string second = folder.write("2.yaml", route_a + "log: {format: json}\n");
  const std::string report = render(load(folder.path()).error());
  CHECK(report.contains(second + ":2:3: error: duplicate key `a`, also at " + first + ":5"));
  CHECK(report.contains(second + ":3:1: error: duplicate key `log`, also at " + first + ":6"));
}

TEST_CASE("a fingerprint follows the expanded settings, not their spelling") {
  const auto of_route = [](const std::string& lines) {
    return accepted(route_with(lines)).routes[0].fingerprint;
  };
  CHECK(of_route("") == of_route("    # note\n    workers: 01\n    timeout: 300s\n"));
  CHECK(of_route("") != of_route("    workers: 2\n"));
  CHECK(of_route("    handler: h\n    options: {a: 1}\n") !=
        of_route("    handler: h\n    options: {a: 2}\n"));

  const auto with_secret = [](const char* secret) {
    setenv("AB_SECRET", secret, 1);
    return accepted(
        "brokers: {r: {url: 'redis://:${AB_SECRET}@h'}}\nadmin: {listen: 'localhost:1', token: "
        "'${AB_SECRET}'}");
  };
  CHECK(with_secret("a").brokers[0].fingerprint == with_secret("a").brokers[0].fingerprint);
  CHECK(with_secret("a").brokers[0].fingerprint != with_secret("b").brokers[0].fingerprint);
  CHECK(with_secret("a").admin_fingerprint != with_secret("b").admin_fingerprint);
}

TEST_CASE("a fingerprint follows an empty `tls`, and the content of a JWT key's file") {
  const auto of_broker = [](const std::string& keys) {
    return accepted("brokers: {b: {" + keys + "}}").brokers[0].fingerprint;
  };
  CHECK(of_broker("cluster: {nodes: ['h:1']}") != of_broker("cluster: {nodes: ['h:1']}, tls: {}"));

  const test::TempFolder folder;
  const auto with_key = [&](const char* key) {
    const std::string jwt = ", jwt: {public_key_file: " + folder.write("key.pem", key) + "}}";
    return accepted("admin: {listen: 'h:1'" + jwt +
                    "\nbrokers: {q: {url: 'postgresql://h/d', serve: {listen: 'h:2'" + jwt + "}}");
  };
  const Config before = with_key("one");
  CHECK(before.files == std::vector{folder.path("key.pem")});
  CHECK(before.admin_fingerprint == with_key("one").admin_fingerprint);
  CHECK(before.admin_fingerprint != with_key("two").admin_fingerprint);
  CHECK(before.brokers[0].fingerprint != with_key("two").brokers[0].fingerprint);
}

TEST_CASE("a remote queue's token and CA file are checked") {
  check_refused("brokers: {q: {url: 'https://h', ca_file: /no/such.pem}}", 1, "cannot read");
  check_refused("brokers: {q: {url: 'https://h', token: 'secret '}}", 1, "ends with a space");
}

TEST_CASE("a test must suit its route") {
  const auto test = [](const std::string& keys) { return route_with("tests:\n  t: {" + keys + "}\n"); };
  check_refused(test("route: x, input: {body: a}"), 9, "unknown route `x`");
  check_refused(test("route: r, input: {}"), 9, "has no `body`");
  check_refused(test("route: r, input: {body: a}, out: {oo: []}"), 9, "did you mean `o`?");
  check_refused(test("route: r, input: {body: a}, out: {o: {body: a}}"), 9, "must be a list");
  check_refused(test("route: r, input: {body: a, partition: p}"), 9, "reads a queue");
  const RouteTest read =
      accepted(test("route: r, input: {body: '', headers: {a: '', b: 07}}, out: {o: [{body: [1]}]}"))
          .tests.at(0);
  CHECK(read.body.empty());
  CHECK(read.headers == Headers{{"a", ""}, {"b", "07"}});
  CHECK(read.out.at("o").at(0).body == "[1]");
}

TEST_CASE("tests are read without the secrets of brokers and listeners") {
  const test::TempFolder folder;
  const std::string file = folder.write(
      "c.yaml", "brokers: {redis: {url: '${AB_UNSET}'}}\nadmin: {listen: '${AB_UNSET}'}\n" + route_a);
  CHECK(load(file).error().size() == 2);
  CHECK(load(file, Purpose::test).value().routes.at(0).source.name == "s");
}

}  // namespace
}  // namespace ackbridge::config
