#include <algorithm>

#include "cli/commands.h"
#include "cli/test_diff.h"
#include "core/json_builder.h"
#include "core/log.h"

namespace ackbridge::cli {
namespace {

std::vector<Difference> try_test(const config::RouteTest& test, const Setup& setup) {
  const auto observed = run_route_test(test, setup);
  if (!observed) return {{"outcome", test.outcome, observed.error().message}};
  return differences(test, *observed);
}

void print_test(const config::RouteTest& test, const std::vector<Difference>& found) {
  if (found.empty()) return fmt::print("ok    {}\n", test.name);
  fmt::print("FAIL  {} ({}:{})\n", test.name, test.place.file, test.place.line);
  const auto shown = [](const std::optional<std::string>& side) {
    constexpr size_t shown_bytes_max = 2000;
    return side ? printable(*side, shown_bytes_max) : "(nothing)";
  };
  for (const auto& [place, expected, actual] : found) {
    fmt::print("        {}\n        - {}\n        + {}\n", printable(place), shown(expected), shown(actual));
  }
}

JsonObject test_json(const config::RouteTest& test, const std::vector<Difference>& found) {
  JsonArray list;
  for (const auto& [place, expected, actual] : found)
    list.add(JsonObject().add("place", place).add("expected", expected).add("actual", actual));
  return JsonObject()
      .add("name", test.name)
      .add("file", test.place.file)
      .add("line", test.place.line)
      .add("ok", found.empty())
      .add("differences", list);
}

// A run of nothing must not look like a pass.
config::Diagnostic no_test_to_run(const Arguments& arguments, const std::vector<config::RouteTest>& tests) {
  if (tests.empty()) {
    return {{arguments.config},
            "there are no tests",
            "add `tests: {NAME: {route: ROUTE, input: {body: ...}, out: {SLOT: [{body: ...}]}}}`"};
  }
  return {{arguments.config},
          fmt::format("no test's name holds `{}`", printable(arguments.test_filter)),
          "run without a name to see them all"};
}

}  // namespace

int run_tests(const Arguments& arguments) {
  const auto setup = load_setup(arguments.config, config::Purpose::test);
  if (!setup) return report_mistakes(setup.error(), arguments.json);
  log::configure(setup->config.log_level, setup->config.log_json);

  size_t passed = 0;
  size_t failed = 0;
  JsonArray results;
  for (const config::RouteTest& each : setup->config.tests) {
    if (!each.name.contains(arguments.test_filter)) continue;
    const std::vector<Difference> found = try_test(each, *setup);
    ++(found.empty() ? passed : failed);
    if (arguments.json) {
      results.add(test_json(each, found));
    } else {
      print_test(each, found);
      std::ignore =
          std::fflush(stdout);  // In step with the handler's log, and not lost if the next one crashes.
    }
  }
  if (passed + failed == 0)
    return report_mistakes({no_test_to_run(arguments, setup->config.tests)}, arguments.json);

  if (arguments.json) {
    fmt::print("{}\n", JsonObject()
                           .add("ok", failed == 0)
                           .add("passed", passed)
                           .add("failed", failed)
                           .add("tests", results)
                           .text());
  } else {
    fmt::print("\n{} passed, {} failed{}\n", passed, failed, failed == 0 ? "" : " (- expected, + actual)");
  }
  return failed == 0 ? 0 : exit_failure;
}

}  // namespace ackbridge::cli
