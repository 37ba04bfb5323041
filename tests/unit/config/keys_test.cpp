#include "config/keys.h"
#include "config/reference.h"

#include <fmt/format.h>

#include <cstdlib>

#include "config/files.h"
#include "unit/config/configs.h"

namespace ackbridge::config {
namespace {

// A file whose routes begin on line 5, one a line.
std::string routes(const std::vector<std::string>& bodies) {
  std::string text = two_brokers + "routes:\n";
  for (size_t index = 0; index < bodies.size(); ++index)
    text += fmt::format("  r{}: {{{}}}\n", index, bodies[index]);
  return text;
}

std::string forward(std::string_view from, std::string_view to) {
  return fmt::format("source: {{broker: redis, stream: {}}}, out: {{o: {{broker: redis, stream: {}}}}}", from,
                     to);
}

TEST_CASE("defaults are filled in, and are those of the structs") {
  const Config config = accepted(route_with(""));
  const Route& route = config.routes.at(0);
  CHECK(route.source.route == "r");
  CHECK(route.source.group == "r");
  CHECK(route.source.dead_letter_stream == "in:dead:r");
  CHECK(route.source.lease == Subscription().lease);
  CHECK(route.source.workers == 1);
  CHECK(route.source.layout.name == "auto");
  CHECK_FALSE(route.source.start_at_newest);
  CHECK_FALSE(route.source.trim_consumed);
  CHECK(route.handler.value.empty());
  CHECK(route.options.value == "{}");
  CHECK_FALSE(route.out.at(0).direct);
  CHECK_FALSE(config.admin);
  CHECK(config.log_level == log::Level::info);
  const auto all_of = [](const Policy& policy) {
    return std::tuple(policy.batch_max, policy.timeout, policy.attempts, policy.backoff, policy.backoff_max,
                      policy.on_decode, policy.on_error, policy.receipt_grace);
  };
  CHECK(all_of(route.policy) == all_of(Policy()));
}

TEST_CASE("every key reaches its struct") {
  const Config config = accepted(R"(
brokers:
  redis: {url: redis://localhost:6379}
  queue:
    url: postgres://ab@localhost/ab?sslmode=disable
    serve: {listen: "0.0.0.0:6632", token: t}
admin: {listen: "[::1]:9464"}
plugins: [./mine/, /usr/lib/p, mine]
log: {level: warn}
routes:
  shipping:
    source: {broker: redis, stream: orders, group: g, start: newest, lease: 2s, receipt_grace: 3s,
             trim: consumed, format: bento, body_field: b}
    workers: 4
    batch: 50
    key: header.x.y
    handler: ship
    timeout: 1h
    retry: {attempts: 2, backoff: 1s, max_backoff: 4s}
    on_failure: {decode: drop, error: dead_letter}
    dead_letter: {stream: dead}
    out:
      a: {broker: queue, queue: qa, partition_by: body.items.0}
      b: {broker: queue, queue: qb, partition: p}
      c: {broker: redis, stream: sc, format: fields, policy: direct}
)");
  const auto& queue = std::get<Queue>(config.brokers.at(1).settings);
  CHECK(queue.url == "postgres://ab@localhost/ab?sslmode=disable");
  CHECK(std::tie(queue.serve->host, queue.serve->port, queue.serve->token) ==
        std::tuple("0.0.0.0", 6632, "t"));
  CHECK(config.admin->host == "::1");
  REQUIRE(config.plugin_folders.size() == 2);
  CHECK(config.plugin_folders[0].value == "/etc/ab/mine");
  CHECK(config.plugin_folders[1].value == "/usr/lib/p");
  CHECK(config.log_level == log::Level::warn);

  const Route& route = config.routes.at(0);
  const Subscription& source = route.source;
  CHECK(std::tie(route.broker, source.name, source.group, source.dead_letter_stream, source.layout.name,
                 source.layout.body_field) == std::tuple("redis", "orders", "g", "dead", "bento", "b"));
  CHECK(std::tie(source.start_at_newest, source.trim_consumed, source.lease, source.workers) ==
        std::tuple(true, true, Millis(2000), 4U));
  CHECK(route.key->in_header);
  CHECK(route.key->steps == std::vector<std::string>{"x.y"});
  CHECK(route.handler.value == "ship");
  CHECK(route.handler.place.line == 17);
  const Policy& policy = route.policy;
  CHECK(std::tie(policy.batch_max, policy.attempts, policy.on_decode, policy.on_error) ==
        std::tuple(50U, 2U, OnFailure::drop, OnFailure::dead_letter));
  CHECK(std::tie(policy.timeout, policy.backoff, policy.backoff_max, policy.receipt_grace) ==
        std::tuple(Millis(3'600'000), Millis(1000), Millis(4000), Millis(3000)));
  CHECK(route.out.at(0).partition_by->steps == std::vector<std::string>{"items", "0"});
  CHECK(route.out.at(1).partition == "p");
  const Slot& direct = route.out.at(2);
  CHECK(std::tie(direct.name, direct.broker, direct.destination.name, direct.destination.layout.name,
                 direct.direct) == std::tuple("c", "redis", "sc", "fields", true));
}

TEST_CASE("a file with brokers and no routes is valid") {
  for (const char* rest : {"", "routes:\n", "routes: {}\n"})
    CHECK(accepted(two_brokers + rest).routes.empty());
  check_refused("routes: {}\n", 1, "has no `brokers`");
  check_refused("brokers: {}\n", 1, "each broker's name");
}

TEST_CASE("options become JSON, digit for digit") {
  setenv("AB_DIGITS", "123", 1);
  const Config config = accepted(route_with(R"(    handler: h
    options:
      a: [3889108265204450030123, 1.10, -2e3, 007, "5", True, no, ~, "${AB_DIGITS}", 1.]
      program: |
        .a
          | .b
)"));
  const Route& route = config.routes[0];
  CHECK(route.options.value ==
        R"({"a":[3889108265204450030123,1.10,-2e3,"007","5",true,"no",null,"123","1."],)"
        R"("program":".a\u000a  | .b\u000a"})");
  CHECK(route.place_of_option("program", 2).line == 13);
  CHECK(route.place_of_option("program", 2).column == 11);
  CHECK(route.place_of_option("a", 2).line == 10);
  CHECK(route.place_of_option("", 0).line == 9);
  check_refused(route_with("    options: {a: 1}\n"), 8, "a route with a `handler`");
  check_refused(route_with("    handler: h\n    options: x\n"), 9, "must be a map");
}

TEST_CASE("a default back-off gives way to the other one") {
  CHECK(accepted(route_with("    retry: {backoff: 1h}\n")).routes[0].policy.backoff_max == Millis(3'600'000));
  CHECK(accepted(route_with("    retry: {max_backoff: 5ms}\n")).routes[0].policy.backoff == Millis(5));
  check_refused(route_with("    retry: {backoff: 2s, max_backoff: 1s}\n"), 8, "shorter than `backoff`");
}

TEST_CASE("a misspelling is one mistake, with the right word") {
  check_refused(routes({"handler: h, sorce: {}"}), 5, "did you mean `source`?");
  check_refused(routes({"handler: h, source: {broker: redis, steam: a}"}), 5, "did you mean `stream`?");
  check_refused(routes({"handler: h, source: {broker: reids, stream: a}"}), 5, "did you mean `redis`?");
  check_refused(route_with("    on_failure: {error: dead-letter}\n"), 8, "did you mean `dead_letter`?");
  check_refused(route_with("    on_failure: {error: explode}\n"), 8, "one of `retry`, `drop`, `dead_letter`");
}

TEST_CASE("a key must suit its broker") {
  const std::string stream = "handler: h, source: {broker: redis, stream: a}, ";
  const std::string queue = "handler: h, source: {broker: queue, queue: a}, ";
  for (const auto& [route, words] : std::vector<std::pair<std::string, std::string>>{
           {"handler: h, source: {broker: redis, queue: a}", "broker `redis` holds streams"},
           {"handler: h, source: {broker: redis}", "neither `stream` nor `queue`"},
           {"handler: h, source: {broker: redis, stream: a, queue: a}", "both `stream` and `queue`"},
           {"handler: h, source: {broker: queue, queue: a, trim: consumed}", "only to a stream"},
           {queue + "key: body.id", "partition is its key"},
           {queue + "dead_letter: {stream: d}", "its own dead letters"},
           {stream + "dead_letter: {stream: a}", "own source"},
           {stream + "key: body..a", "`body.<path>`"},
           {stream + "out: {o: {broker: queue, stream: b}}", "broker `queue` holds queues"},
           {stream + "out: {o: {broker: queue, queue: b, format: fields}}", "only to a stream"},
           {stream + "out: {o: {broker: redis, stream: b, partition: p}}", "only to a queue"},
           {stream + "out: {o: {broker: queue, queue: b, partition: p, partition_by: body.a}}",
            "both `partition`"},
           {stream + "out: {o: {broker: queue, queue: b}, p: {broker: redis, stream: b}}",
            "share one broker"},
           {"source: {broker: redis, stream: a}", "discard every message"},
       }) {
    check_refused(routes({route}), 5, words);
  }
  check_refused("brokers: {r: {url: 'redis://h', serve: {listen: 'localhost:1'}}}", 1, "a PostgreSQL broker");
  check_refused("brokers: {q: {url: 'postgresql://h/d', password: p}}", 1, "a Redis broker");
  check_refused("brokers: {q: {url: 'postgresql://h/d?sslmod=require'}}", 1, "libpq does not know");
}

TEST_CASE("two routes cannot share a source and group, under any broker's name") {
  const std::string reader = "handler: h, source: {broker: redis, stream: a, group: g}";
  check_refused(routes({reader, reader}), 6, "route `r0` at routes.yaml:5");
  CHECK(accepted(routes({forward("a", "b"), forward("a", "c")})).routes.size() == 2);
  const auto on_two_brokers = [](std::string_view second_url) {
    return fmt::format("brokers: {{x: {{url: 'redis://h'}}, y: {{url: '{}'}}}}\nroutes:\n", second_url) +
           "  a: {handler: h, source: {broker: x, stream: s, group: g}}\n"
           "  b: {handler: h, source: {broker: y, stream: s, group: g}}\n";
  };
  check_refused(on_two_brokers("redis://u:p@h:6379/0"), 4, "same source and group");
  CHECK(accepted(on_two_brokers("redis://h/1")).routes.size() == 2);
}

TEST_CASE("forwarding in a circle is refused, but a handler may feed its source") {
  check_refused(routes({forward("a", "a")}), 5, "its own source");
  check_refused(routes({forward("a", "b"), forward("b", "c"), forward("c", "a")}), 7, "source of route `r0`");
  CHECK(accepted(routes({"handler: h, " + forward("a", "a")})).routes.size() == 1);
  CHECK(accepted(routes({forward("a", "b"), forward("a", "c"), forward("b", "c"), forward("c", "d")}))
            .routes.size() == 4);
}

TEST_CASE("a chain of two thousand routes loads") {
  std::vector<std::string> chain(2000);
  for (size_t at = 0; at < chain.size(); ++at)
    chain[at] = forward(std::to_string(at), std::to_string(at + 1));
  CHECK(accepted(routes(chain)).routes.size() == 2000);
}

TEST_CASE("a listener beyond loopback needs a token or auth: none") {
  const auto admin = [](std::string_view keys) {
    return fmt::format("{}admin: {{{}}}\n", two_brokers, keys);
  };
  for (const char* keys :
       {"listen: '127.9.0.1:1'", "listen: 'localhost:1'", "listen: '0.0.0.0:1', auth: none"}) {
    CHECK(accepted(admin(keys)).admin->token.empty());
  }
  for (const char* host : {"0.0.0.0", "[::]", "10.0.0.1", "127.0.0.1.example.org"}) {
    check_refused(admin(fmt::format("listen: '{}:1'", host)), 4, "beyond loopback");
  }
  for (const char* address :
       {"9464", ":9464", "localhost", "::1:9464", "localhost:70000", "http://localhost:1"}) {
    check_refused(admin(fmt::format("listen: '{}'", address)), 4, "`HOST:PORT`");
  }
  check_refused(admin("listen: '0.0.0.0:1', token: '${AB_UNSET:-}'"), 4, "is empty");
  check_refused(admin("listen: '0.0.0.0:1', token: t, auth: none"), 4, "both");
  check_refused(
      "brokers: {q: {url: 'postgresql://', serve: {listen: 'localhost:1'}}}\nadmin: {listen: 'localhost:1'}",
      2, "its own port");
}

void check_documented(const Key& section, const std::string& reference, const std::string& schema) {
  for (const Key& key : section.keys) {
    INFO(key.name);
    CHECK(key.meaning.ends_with('.'));
    CHECK_FALSE(key.meaning.contains('|'));  // It would end its cell.
    CHECK(reference.contains(fmt::format(" | {} |\n", key.meaning)));
    CHECK(schema.contains(fmt::format("\"{}\": {{", key.name)));
    check_documented(key, reference, schema);
  }
}

TEST_CASE("the reference and the schema have every key") {
  check_documented(file_key(), markdown_reference(), json_schema());
}

TEST_CASE("the manual's example is valid") {
  const std::string manual = read_file(CONFIG_MANUAL, size_t{1} << 20).value();
  setenv("PGPASSWORD", "p", 1);
  const size_t start = manual.find("```yaml\n") + 8;
  CHECK(accepted(manual.substr(start, manual.find("```", start) - start)).routes.size() == 2);
}

}  // namespace
}  // namespace ackbridge::config
