#include <filesystem>

#include "integration/authoring/tools.h"

namespace ackbridge::test {
namespace {

// Its routes begin on line 6. No broker is there, and a test does not need the password.
Finished with_routes(std::vector<std::string> arguments, const std::string& routes_and_tests) {
  const TempFolder folder;
  folder.write("routes.yaml", fmt::format("brokers:\n  redis: {{url: 'unix://{0}/none'}}\n"
                                          "  queue: {{url: 'postgresql://u:{1}@/db?host={0}'}}\n"
                                          "plugins: ['{2}', '{3}']\nroutes:\n{4}",
                                          folder.path(), arguments[0] == "test" ? "${UNSET_PASSWORD}" : "p",
                                          build_path("plugins"), probes_folder(), routes_and_tests));
  arguments.insert(arguments.end(), {"-c", "routes.yaml"});
  return run_ackbridge(arguments, folder.path());
}

const std::string routes_under_test = R"(  ship:
    source: {broker: redis, stream: orders}
    handler: ship
    key: body.id
    out: {shipments: {broker: queue, queue: shipments}}
  invoice: {source: {broker: queue, queue: sales}, handler: invoice, out: {invoices: {broker: queue, queue: i}}}
  convert: {source: {broker: redis, stream: chunks}, handler: convert, out: {events: {broker: redis, stream: e}}}
  copy: {source: {broker: queue, queue: a}, out: {main: {broker: queue, queue: b}}}
  flatten: {source: {broker: queue, queue: c}, out: {main: {broker: redis, stream: d, format: fields}}}
  act:
    source: {broker: redis, stream: acts}
    handler: act
    retry: {attempts: 3}
    out: {mixed: {broker: redis, stream: m, policy: direct}, other: {broker: redis, stream: o}}
  broken: {source: {broker: redis, stream: b}, handler: counter, options: {label: broken}}
tests:
)";

TEST_CASE("route tests pass without a broker, under the route's own key, policies and layouts") {
  const Finished finished = with_routes({"test"}, routes_under_test + R"(
  key: {route: ship, input: {body: {id: 7, items: [a]}}, out: {shipments: [{body: {item: a, order_id: 7.0}, partition: 7}]}}
  no key: {route: ship, input: {body: {items: []}}, outcome: dead_letter, reason: the key}
  envelope:
    route: invoice
    input: {body: '{"orderId":"A-1","customer":"acme","total":120.5}'}
    out: {invoices: [{body: {invoiceId: INV-A-1, orderId: A-1, amount: 1.2050e2}, id: INV-A-1, partition: acme}]}
  headers:
    route: convert
    input: {body: {size: 1}, headers: {task_id: 9, chunk_no: 2, chunks_total: 3}}
    out: {events: [{body: {output_key: chunks/9/2.part}, headers: {chunk_no: 2, Task_Id: 9}}]}
  forward: {route: copy, input: {body: any text, partition: p}, out: {main: [{body: any text, partition: p}]}}
  unstorable: {route: flatten, input: {body: {}}, outcome: dead_letter, reason: cannot store}
  early: {route: act, input: {body: throw, attempt: 2}, outcome: retry, reason: luck}
  last: {route: act, input: {body: throw, attempt: 3}, outcome: dead_letter}
  direct: {route: act, input: {body: interleave}, out: {mixed: [body: 4, body: '"two"', body: 1, body: five], other: [body: 3]}}
)");
  INFO(finished.output, finished.errors);
  CHECK(finished.status == 0);
  CHECK(finished.output.ends_with("ok    direct\n\n9 passed, 0 failed\n"));
}

TEST_CASE("a route test that fails shows each difference") {
  const std::string file = routes_under_test + R"(  values:
    route: copy
    input: {body: {big: 9007199254740993, list: [1, 2], kind: "1", extra: null, sign: -1}, headers: {a: x}}
    out: {main: [{body: {big: 9007199254740992, list: [1], kind: 1, gone: {}, sign: 1}, headers: {b: x}, id: i, partition: p}]}
  count: {route: ship, input: {body: {id: 1, items: [a]}}}
  outcome: {route: ship, input: {body: {id: 1}}, out: {shipments: [body: text]}}
  reason: {route: act, input: {body: retry}, outcome: retry, reason: sooner}
  set-up: {route: broken, input: {body: x}}
  fine: {route: act, input: {body: nothing}}
)";
  const Finished finished = with_routes({"test"}, file);
  CHECK(finished.status == 1);
  const auto difference = [](const char* place, const char* expected, const char* actual) {
    return fmt::format("        {}\n        - {}\n        + {}\n", place, expected, actual);
  };
  CHECK(finished.output ==
        "FAIL  values (routes.yaml:22)\n" +
            difference("out.main[0].body.big", "9007199254740992", "9007199254740993") +
            difference("out.main[0].body.extra", "(nothing)", "null") +
            difference("out.main[0].body.gone", "{}", "(nothing)") +
            difference("out.main[0].body.kind", "1", "\"1\"") +
            difference("out.main[0].body.list[1]", "(nothing)", "2") +
            difference("out.main[0].body.sign", "1", "-1") +
            difference("out.main[0].headers.a", "(nothing)", "x") +
            difference("out.main[0].headers.b", "x", "(nothing)") +
            difference("out.main[0].id", "i", "(nothing)") +
            difference("out.main[0].partition", "p", "Default") + "FAIL  count (routes.yaml:26)\n" +
            difference("out.shipments[0]", "(nothing)", R"({"order_id":1,"item":"a"})") +
            "FAIL  outcome (routes.yaml:27)\n" +
            difference("outcome", "ack", "dead_letter: body.items: missing; expected [string]") +
            difference("out.shipments[0]", "text", "(nothing)") + "FAIL  reason (routes.yaml:28)\n" +
            difference("reason", "...sooner...", "later") + "FAIL  set-up (routes.yaml:29)\n" +
            difference("outcome", "ack", "the set-up of handler `counter` failed: no database") +
            "ok    fine\n\n1 passed, 5 failed (- expected, + actual)\n");

  CHECK(
      with_routes({"test", "--json", "reas"}, file).output ==
      R"({"ok":false,"passed":0,"failed":1,"tests":[{"name":"reason","file":"routes.yaml","line":28,"ok":false,)"
      R"("differences":[{"place":"reason","expected":"...sooner...","actual":"later"}]}]})"
      "\n");
  CHECK(with_routes({"test", "no such"}, file).status == 78);
  check_holds(with_routes({"test"}, routes_under_test).errors, "there are no tests");
}

TEST_CASE("the example configs are sound, and their tests pass") {
  size_t tested = 0;
  for (const auto& example : std::filesystem::directory_iterator(source_path("config/examples"))) {
    if (example.path().extension() != ".yaml") continue;
    const bool has_tests = read_file(example.path()).contains("\ntests:");
    const Finished finished = run_ackbridge({has_tests ? "test" : "check", "-c", example.path()});
    CHECK_MESSAGE(finished.status == 0, finished.output, finished.errors);
    tested += has_tests ? 1 : 0;
  }
  CHECK(tested >= 2);
}

TEST_CASE("check holds a route's slots and options against its handler") {
  const Finished finished = with_routes({"check"}, R"(  a: {source: {broker: redis, stream: a}, handler: shp}
  b: {source: {broker: redis, stream: b}, handler: ship, out: {shipment: {broker: redis, stream: o}}}
  c: {source: {broker: redis, stream: c}, handler: counter, options: {label: x, step: many}}
  d:
    source: {broker: redis, stream: d}
    out: {main: {broker: redis, stream: o}}
    handler: jq
    options:
      program: |
        .items[]
        | selct(.price > 3)
)");
  CHECK(finished.status == 78);
  for (const char* part :
       {"did you mean `ship`?", "has no slot `shipment`", "does not bind the slot `shipments`",
        "routes.yaml:8:87: error: handler `counter` refuses its options: options.step: expected i32",
        "routes.yaml:16:9: error:", "selct/1 is not defined"}) {
    check_holds(finished.errors, part);
  }
}

TEST_CASE("plugin inspect prints handlers, slots and contracts") {
  const std::string examples = build_path("plugins/examples.so");
  check_holds(run_ackbridge({"plugin", "inspect", examples}).output,
              "  reads    {size: u64}\n"
              "           with headers {task_id: u64, chunk_no: u32, chunks_total: u32}\n"
              "  slot     events\n"
              "    admits {output_key: string}\n"
              "           with headers {task_id: u64, chunk_no: u32}\n");
  const std::string json = run_ackbridge({"plugin", "inspect", "--json", build_path("plugins")}).output;
  CHECK(json::is_valid(json));
  check_holds(json, R"("options":"{program: string, raw: bool?, keep_headers: bool?}")");

  const TempFolder folder;
  const Finished refused =
      run_ackbridge({"plugin", "inspect", folder.write("cut.so", read_file(examples).substr(0, 2000))});
  CHECK(refused.status == 1);
  check_holds(refused.errors, "cut.so`: it is incomplete");
}

TEST_CASE("a plugin loads without a temporary folder") {
  const Finished finished =
      run({.arguments = {build_path("ackbridge"), "plugin", "inspect", build_path("plugins/jq.so")},
           .environment = {"TMPDIR=/nonexistent", "LD_DEBUG=files"}});
  CHECK(finished.status == 0);
  check_holds(finished.errors, "calling init: /proc/self/fd/");
}

TEST_CASE("plugin new overwrites nothing, and takes only names that need no quoting") {
  const TempFolder folder;
  CHECK(run_ackbridge({"plugin", "new", "deep/er/my-plugin/"}, folder.path()).status == 0);
  check_holds(read_file(folder.path("deep/er/my-plugin/routes.yaml")), "handler: \"my-plugin\"");
  const std::string own = folder.write("mine/handler.cpp", "my work");
  check_holds(run_ackbridge({"plugin", "new", "mine"}, folder.path()).errors, "exists and is not empty");
  CHECK(read_file(own) == "my work");
  for (const char* name : {"a b", "a\"b", "a)", ".", "/"})
    CHECK(run_ackbridge({"plugin", "new", name}, folder.path()).status == 2);
}

TEST_CASE("the committed schema and reference are what the parser's table gives") {
  INFO("run ./dev generate");
  const std::string schema = run_ackbridge({"schema"}).output;
  CHECK(json::is_valid(schema));
  CHECK((schema == read_file(source_path("config/ackbridge.schema.json"))));
  CHECK(
      (run_ackbridge({"schema", "--markdown"}).output == read_file(source_path("docs/config-reference.md"))));
}

}  // namespace
}  // namespace ackbridge::test
