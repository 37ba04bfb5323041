#include <fmt/format.h>
#include <fnmatch.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "bench/report.h"

namespace ackbridge::bench {
namespace {

std::vector<Series> choose(const std::vector<std::string>& patterns) {
  const auto matches = [](const std::string& pattern, const Case& candidate) {
    return fnmatch(pattern.c_str(), candidate.name.c_str(), 0) == 0;
  };
  for (const auto& pattern : patterns) {
    if (std::ranges::none_of(all_cases(),
                             [&](const Case& candidate) { return matches(pattern, candidate); })) {
      throw std::runtime_error(fmt::format("no case matches `{}`; --list shows them", pattern));
    }
  }
  std::vector<Series> chosen;
  for (const auto& candidate : all_cases()) {
    const bool named =
        std::ranges::any_of(patterns, [&](const auto& pattern) { return matches(pattern, candidate); });
    if (candidate.name == baseline_case) {
      chosen.insert(chosen.begin(), {candidate});
    } else if (named || (patterns.empty() && candidate.by_default)) {
      chosen.push_back({candidate});
    }
  }
  return chosen;
}

// Each round runs every case, so that a machine that drifts touches them all alike.
void measure(std::vector<Series>& results, const Workload& workload, size_t repeats) {
  Stage stage{.workload = workload};
  for (size_t round = 1; round <= repeats; ++round) {
    for (auto& [bench_case, runs] : results) {
      fmt::print(stderr, "round {} of {}: {}", round, repeats, bench_case.name);
      stage.clear();
      fmt::print(stderr, ", {:.2f} s\n", runs.emplace_back(bench_case.run(stage)).seconds);
    }
  }
}

int run(int argc, char** argv) {
  Workload workload;
  size_t repeats = 3;
  std::vector<std::string> patterns;
  bool list = false;
  bool json = false;

  CLI::App app("Measures ackbridge beside a bare hiredis loop, on a private Redis and PostgreSQL.",
               "./dev bench");
  app.footer("Example: ./dev bench 'queue-*' --count 100000 --repeats 5");
  app.option_defaults()->always_capture_default();
  app.add_option("cases", patterns, "Names or shell patterns; the bare loop always runs")->default_str("");
  app.add_option("--count", workload.count, "Messages per run")->check(CLI::Range(1, 1'000'000'000));
  app.add_option("--size", workload.size, "Bytes per body")->check(CLI::Range(16, 16 << 20));
  app.add_option("--partitions", workload.partitions, "Partitions or keys")->check(CLI::Range(1, 10'000'000));
  app.add_option("--repeats", repeats, "Runs of each case")->check(CLI::Range(1, 1'000));
  app.add_flag("--list", list, "Show the cases");
  app.add_flag("--json", json, "Print the results as JSON");
  CLI11_PARSE(app, argc, argv);

  if (list) {
    for (const auto& known : all_cases()) {
      fmt::print("{:<28}{}{}\n", known.name, known.description, known.by_default ? "" : " (on request)");
    }
    return 0;
  }
  auto results = choose(patterns);
  measure(results, workload, repeats);
  if (!json) {
    fmt::print("{} messages of {} bytes, {} partitions, median of {}, {} cores\n\n", workload.count,
               workload.size, workload.partitions, repeats, std::thread::hardware_concurrency());
  }
  fmt::print("{}", json ? as_json(results) : table(results));
  return 0;
}

}  // namespace
}  // namespace ackbridge::bench

int main(int argc, char** argv) try {
  return ackbridge::bench::run(argc, argv);
} catch (const std::exception& error) {
  fmt::print(stderr, "\nerror: {}\n", error.what());
  return 1;
}
