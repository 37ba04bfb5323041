#include <fmt/format.h>

#include <cstdlib>
#include <fstream>
#include <random>

#include "config/files.h"
#include "unit/config/configs.h"

namespace ackbridge::config {
namespace {

std::string with_stream(const std::string& value) {
  return two_brokers +
         "routes:\n  r:\n    handler: h\n    source:\n      broker: redis\n      stream: " + value + "\n";
}

std::string stream_of(const std::string& value) { return accepted(with_stream(value)).routes[0].source.name; }

Redis redis_at(const std::string& url) {
  return std::get<Redis>(accepted("brokers:\n  r:\n    url: " + url + "\n").brokers[0].settings);
}

TEST_CASE("a diagnostic shows the line, a caret and the remedy") {
  CHECK(render(mistakes(route_with("    hanlder: enrich\n"))) ==
        "routes.yaml:8:5: error: unknown key `hanlder` in route `r`\n"
        " 8 |     hanlder: enrich\n"
        "   |     ^^^^^^^\n"
        "help: did you mean `handler`?\n");
}

TEST_CASE("the caret counts characters, and a long line is cut around it") {
  CHECK(render(mistakes("brokers: {é: {url: 'redis://h', x: 1}}"))
            .contains("\n   | " + std::string(32, ' ') + "^\n"));
  const std::string report =
      render(mistakes("brokers: {r: {url: 'redis://h'," + std::string(5000, ' ') + "x: 1}}"));
  CHECK(report.size() < 500);
  CHECK(report.contains("x: 1"));
}

TEST_CASE("every mistake is reported in one run, in the order of the file") {
  const Diagnostics found = mistakes(route_with("    workers: -1\n    timeout: 5\n    key: id\nlogs: {}\n"));
  REQUIRE(found.size() == 4);
  for (int index = 0; index < 4; ++index) CHECK(found[index].place.line == 8 + index);
}

TEST_CASE("a repeated key is refused with both lines") {
  check_refused(route_with("    workers: 1\n    workers: 2\n"), 9, "`workers`, on line 8 and line 9");
  check_refused(route_with("  r: {}\n"), 8, "`r`, on line 5 and line 8");
  check_refused(route_with("    handler: h\n    options: {a: 1, a: 2}\n"), 9, "duplicate key `a`");
}

TEST_CASE("names stay text and numbers are decimal") {
  for (const char* name : {"no", "007", "1e3", "true", "0x10", "a:b"}) CHECK(stream_of(name) == name);
  CHECK(stream_of("'null'") == "null");
  CHECK(stream_of("\"{o}:in\"") == "{o}:in");
  CHECK(accepted(route_with("    workers: 010\n")).routes[0].source.workers == 10);
}

TEST_CASE("nulls, bad ranges and missing units are refused") {
  for (const char* null : {"", "~", "null"}) check_refused(with_stream(null), 9, "has no value");
  check_refused(with_stream("''"), 9, "is empty");
  check_refused(with_stream("\"a\\0b\""), 9, "control character");
  check_refused(with_stream(std::string(256, 'a')), 9, "255 bytes");
  for (const char* count : {"-1", "0", "1025", "0x10", "1.5", "four", "99999999999999999999"}) {
    check_refused(route_with(fmt::format("    workers: {}\n", count)), 8, "from 1 to 1024");
  }
  for (const char* time : {"30", "s", "-1s", "1y", "1,5s", "1m30"}) {
    check_refused(route_with(fmt::format("    timeout: {}\n", time)), 8, "with a unit");
  }
  check_refused(route_with("    timeout: 0s\n"), 8, "from 1ms to 365d");
  check_refused(route_with("    timeout: 99999999999999999999999d\n"), 8, "from 1ms to 365d");
}

TEST_CASE("durations take fractions, sums and a space") {
  for (const auto& [text, millis] :
       {std::pair{"1.5s", 1500}, {"1m30s", 90'000}, {"2 h", 7'200'000}, {"7ms", 7}}) {
    CHECK(accepted(route_with(fmt::format("    timeout: {}\n", text))).routes[0].policy.timeout.count() ==
          millis);
  }
}

TEST_CASE("a file as editors save it reads the same") {
  const std::string clean = with_stream("in");
  std::string crlf;
  std::string cr;
  std::string utf16 = "\xff\xfe";
  for (const char letter : clean) {
    crlf += letter == '\n' ? "\r\n" : std::string(1, letter);
    cr += letter == '\n' ? '\r' : letter;
    utf16 += {letter, '\0'};
  }
  for (const std::string& text : {"\xef\xbb\xbf" + crlf, cr, utf16, clean.substr(0, clean.size() - 1),
                                  "---\n" + clean + "...\n", clean + "---\n", "# caf\xe9\n" + clean}) {
    CHECK(accepted(text).routes[0].source.name == "in");
  }
  CHECK(render(mistakes("\xef\xbb\xbf" + crlf + "x: 1\r\n"))
            .contains("routes.yaml:10:1: error: unknown key `x`"));
}

TEST_CASE("broken YAML gets a place and a remedy") {
  check_refused(two_brokers + "routes:\n\tr: {}\n", 5, "indent with spaces");
  check_refused(route_with("\tworkers: 2\n"), 8, "indent with spaces");
  check_refused(with_stream("in\n\t  group: g"), 10, "indent with spaces");
  check_refused(with_stream("\"in"), 9, "never closed");
  check_refused(with_stream("'in\n      group: 'g'"), 9, "never closed");
  check_refused(with_stream("{o}:in"), 9, "in quotes");
  check_refused(with_stream("{o}"), 9, "in quotes");
  check_refused(with_stream("*in"), 9, "names no anchor");
  check_refused(with_stream("!env IN"), 9, "tags are not supported");
  check_refused(with_stream("“in”"), 9, "straight quotes");
  check_refused(with_stream("in\u00a0"), 9, "no-break");
  check_refused(with_stream("caf\xe9"), 9, "save the file as UTF-8");
  check_refused("brokers:\n  r: {url: ${URL}}\n", 2, "needs quotes");
  check_refused("brokers:\n  r: {url: 'redis://h'\n", 2, "not closed");
  check_refused(two_brokers + "---\nroutes: {}\n", 5, "second YAML document");
  check_refused("```yaml\n" + two_brokers + "```\n", 1, "Markdown fence");
  check_refused("", 1, "the file is empty");
  check_refused("# nothing\n", 1, "the file is empty");
  check_refused("- a\n", 1, "must be a map");
  check_refused(",", 1, "not valid YAML");
}

TEST_CASE("a merge key brings in what the map does not have itself") {
  const Config config = accepted(two_brokers + R"(routes:
  a: &base {source: {broker: redis, stream: in}, handler: h, workers: 3, batch: 9}
  b: {workers: 7, <<: *base}
  c: {<<: [{batch: 2}, *base]}
)");
  CHECK(config.routes[1].source.workers == 7);
  CHECK(config.routes[1].policy.batch_max == 9);
  CHECK(config.routes[2].policy.batch_max == 2);
  check_refused(route_with("    <<: 3\n"), 8, "merges only maps");
}

TEST_CASE("cycles, alias bombs and deep nesting are refused") {
  check_refused("a: &x [*x]\n", 1, "holds it");
  std::string bomb = "l0: &l0 [a]\n";
  std::string chain = bomb;
  for (int level = 1; level < 100; ++level) {
    const std::string alias = fmt::format("*l{}", level - 1);
    bomb += fmt::format("l{0}: &l{0} [{1},{1},{1},{1},{1},{1},{1},{1},{1}]\n", level, alias);
    chain += fmt::format("l{0}: &l{0} [{1}]\n", level, alias);
  }
  CHECK(render(mistakes(bomb)).contains("more than 1000000 values"));
  CHECK(render(mistakes(chain)).contains("more than 64 deep"));
  check_refused(std::string(10'000, '[') + std::string(10'000, ']'), 1, "more than 64 deep");
}

TEST_CASE("a damaged file is accepted or explained, whatever the damage") {
  const std::string clean =
      route_with("    handler: &h h\n    options: {a: [1, *h, \"${X:-y}\"]}\n    key: body.a\n");
  constexpr std::string_view punctuation = "{}[]:,-?&*!|>'\"%@#$ \t\n\\";
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  for (int round = 0; round < 2000; ++round) {
    std::string text = clean;
    for (int edit = 0; edit <= round % 3; ++edit) {
      text.replace(random() % text.size(), random() % 3, random() % 2,
                   punctuation[random() % punctuation.size()]);
    }
    const auto config = parse(text, "routes.yaml");
    if (config) continue;
    INFO(text);
    CHECK(render(config.error()).starts_with("routes.yaml:"));
    CHECK(config.error().front().place.line > 0);
  }
}

TEST_CASE("references are expanded once, after parsing, in values only") {
  const std::string awkward = "a #b: \"c' ${X} @/?%[]";
  setenv("AB_AWKWARD", awkward.c_str(), 1);
  setenv("AB_EMPTY", "", 1);
  CHECK(stream_of("${AB_AWKWARD} # ${AB_UNSET}") == awkward);
  CHECK(stream_of("${AB_UNSET:-{o}:in}") == "{o}:in");
  CHECK(stream_of("a${AB_EMPTY:-${AB_UNSET:-b}}${AB_EMPTY}") == "ab");
  CHECK(stream_of("$${AB_UNSET} $a $$") == "${AB_UNSET} $a $$");
  CHECK(accepted("brokers: {'${AB_UNSET}': {url: 'redis://h'}}").brokers[0].name == "${AB_UNSET}");
  CHECK(redis_at("redis://u:${AB_AWKWARD}@h").password == awkward);
  check_refused(with_stream("${AB_UNSET}"), 9, "`AB_UNSET` is not set");
  for (const char* broken : {"${AB", "${}", "${A B}", "${A-b}"})
    check_refused(with_stream(broken), 9, "`$${`");
}

TEST_CASE("a reference may hold a whole URL, both credentials, or an escaped password") {
  setenv("AB_URL", "redis://u:p%40ss@h:1/3", 1);
  setenv("AB_BOTH", "u:p@s:s", 1);
  setenv("AB_ESCAPED", "p%40ss", 1);
  CHECK(redis_at("${AB_URL}").password == "p@ss");
  CHECK(redis_at("redis://${AB_BOTH}@h").user == "u");
  CHECK(redis_at("redis://${AB_BOTH}@h").password == "p@s:s");
  CHECK(redis_at("redis://:${AB_ESCAPED}@${AB_UNSET:-h:7}").password == "p@ss");
  CHECK(redis_at("redis://:${AB_ESCAPED}@${AB_UNSET:-h:7}").port == 7);
}

TEST_CASE("a file reference is read beside the config, without its line end") {
  std::string folder = "/tmp/ackbridge-config-XXXXXX";
  REQUIRE(mkdtemp(folder.data()) != nullptr);
  const std::string secret = folder + "/secret";
  std::ofstream(secret) << "s3 cret\r\n";
  setenv("AB_FOLDER", folder.c_str(), 1);
  CHECK(parse(with_stream("${file:secret}"), folder + "/c.yaml")->routes[0].source.name == "s3 cret");
  CHECK(stream_of("${file:${AB_FOLDER}/secret}") == "s3 cret");
  check_refused(with_stream("${file:/dev/zero}"), 9, "larger than 1 MiB");
  check_refused(with_stream("${file:${AB_FOLDER}}"), 9, "Is a directory");
  CHECK(std::remove(secret.c_str()) + std::remove(folder.c_str()) == 0);
  check_refused(with_stream("${file:${AB_FOLDER}/secret}"), 9, "No such file");
}

TEST_CASE("no diagnostic shows a secret") {
  setenv("AB_SECRET", "hunter2", 1);
  const std::string admin = two_brokers + "admin:";
  for (const std::string& text : {
           std::string("brokers: {r: {url: 'redis://u:hunter2@h', x: 1}}"),
           std::string("brokers:\n  r:\n    url: redis://u:a@b/hunter2@h\n"),
           std::string("brokers:\n  r:\n    url: redis://u:hunter2/0\n"),
           std::string("brokers:\n  r:\n    url: u:hunter2@h\n"),
           std::string("brokers:\n  r: redis://u:hunter2@h\n"),
           std::string("brokers:\n  r:\n    url: \"redis://u:hunter2@h\n"),
           std::string("brokers:\n  r:\n    url: postgresql://h/db?password=hunter2&x=1\n"),
           std::string("brokers:\n  r:\n    url: host=h password=hunter2\n"),
           std::string("brokers:\n  r:\n    url: nope # was hunter2\n"),
           admin + " {listen: x, token: hunter2}",
           admin + " {listen: 'localhost:1', tokn: hunter2}",
           admin + " {listen: 'localhost:1', token: a,hunter2}",
           admin + " {listen: 'localhost:1', token:hunter2}",
           admin + "\n  listen: localhost:1\n  token: a: hunter2\n",
           admin + "\n  listen: localhost:1\n  token: !hunter2\n",
           admin + "\n  listen: localhost:1\n  token: *hunter2\n",
           admin + "\n  listen: localhost:1\n  token:\n    \"hunter2\n",
           admin + "\n  listen: localhost:1\n  token: hunter2\n  token: hunter2\n",
           admin + "\n  listen: localhost:1\n  token: ${AB_UNSET:-hunter2\n",
           route_with(
               "    workers: ${AB_SECRET}\n    key: ${AB_SECRET}\n    on_failure: {error: '${AB_SECRET}'}\n"),
           route_with("    options: {api_key: hunter2}\n"),
       }) {
    const std::string report = render(mistakes(text));
    CHECK_MESSAGE(!report.contains("hunter2"), report);
  }
}

TEST_CASE("Redis URLs") {
  const Redis full = redis_at("redis://u:p%40s+s@example.org:7000/3");
  CHECK(std::tie(full.user, full.password, full.host, full.port, full.database) ==
        std::tuple("u", "p@s+s", "example.org", 7000, 3));
  CHECK(redis_at("REDIS://h/").port == 6379);
  CHECK(redis_at("redis://[::1]:7000").host == "::1");
  CHECK(redis_at("redis://h?db=2").database == 2);
  CHECK(redis_at("redis://u:old@h\n    password: 'p%40'").password == "p%40");
  const Redis socket = redis_at("unix:///run/my%20redis.sock?db=4&password=p");
  CHECK(std::tie(socket.socket_path, socket.database, socket.password) ==
        std::tuple("/run/my redis.sock", 4, "p"));
  for (const auto& [url, words] : {std::pair{"redis://", "one host"},
                                   {"redis://h:0", "bad port"},
                                   {"redis://h:65536", "bad port"},
                                   {"redis://h/db", "bad database"},
                                   {"redis://:p@ss@h", "%40"},
                                   {"redis://:p%zz@h", "%25"},
                                   {"redis://h?sslmode=require", "unknown parameter"},
                                   {"unix://redis.sock", "three slashes"},
                                   {"localhost:6379", "redis://"}}) {
    check_refused(fmt::format("brokers:\n  r:\n    url: {}\n", url), 3, words);
  }
}

}  // namespace
}  // namespace ackbridge::config
