#include <fmt/format.h>
#include <fnmatch.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <fstream>

#include "bench/report.h"

namespace ackbridge::bench {
namespace {

using Patterns = std::vector<std::string>;

bool is_named(const Case& candidate, const Patterns& patterns) {
  return std::ranges::any_of(patterns, [&](const auto& pattern) {
    return fnmatch(pattern.c_str(), candidate.name.c_str(), 0) == 0;
  });
}

// The bare loop comes first, and each other case after the one that it is compared with.
std::vector<Series> choose(Patterns patterns, const Patterns& skipped, const Peers& peers) {
  for (const auto& pattern : patterns) {
    if (std::ranges::none_of(all_cases(), [&](const Case& known) { return is_named(known, {pattern}); })) {
      throw std::runtime_error(fmt::format("no case matches `{}`; --list shows them", pattern));
    }
  }
  const bool is_default = patterns.empty();
  if (is_default && !peers.queen_url.empty()) patterns.emplace_back("queen-*");
  if (is_default && !peers.faststream_python.empty()) patterns.emplace_back("faststream-*");

  std::vector<Series> chosen;
  const std::function<void(std::string_view)> add = [&](std::string_view name) {
    if (name.empty() ||
        std::ranges::any_of(chosen, [&](const Series& has) { return has.bench_case.name == name; }))
      return;
    const auto known = std::ranges::find(all_cases(), name, &Case::name);
    if (known == all_cases().end()) throw std::logic_error(fmt::format("there is no case `{}`", name));
    add(known->versus);
    chosen.push_back({*known});
  };
  add(baseline_case);
  for (const Case& known : all_cases()) {
    if ((is_named(known, patterns) || (is_default && known.by_default)) && !is_named(known, skipped))
      add(known.name);
  }
  return chosen;
}

// Each round runs every case, so that a machine that drifts touches them all alike.
void measure(std::vector<Series>& results, const Workload& workload, const Peers& peers, size_t repeats) {
  Stage stage{.peers = peers};
  for (size_t round = 1; round <= repeats; ++round) {
    for (auto& [bench_case, runs] : results) {
      fmt::print(stderr, "round {} of {}: {}", round, repeats, bench_case.name);
      const auto start = Clock::now();
      stage.clear();
      stage.workload = workload;
      const double timed = runs.emplace_back(bench_case.run(stage)).seconds;
      fmt::print(stderr, ", {:.2f} s timed of {:.1f} s\n", timed, Seconds(Clock::now() - start).count());
    }
  }
}

int run(int argc, char** argv) {
  Workload workload;
  size_t repeats = 3;
  Patterns patterns;
  Patterns skipped;
  Peers peers;
  std::string plot_file;
  bool list = false;
  bool json = false;

  CLI::App app(
      "Measures ackbridge beside a bare hiredis loop and its peers, on a private Redis and PostgreSQL.",
      "./dev bench");
  app.footer("Example: ./dev bench 'queue-*' --count 100000 --repeats 5");
  app.option_defaults()->always_capture_default();
  app.add_option("cases", patterns, "Names or shell patterns; the bare loop always runs")->default_str("");
  app.add_option("--count", workload.count, "Messages per run")->check(CLI::Range(1, 1'000'000'000));
  app.add_option("--size", workload.size, "Bytes per body")->check(CLI::Range(16, 16 << 20));
  app.add_option("--partitions", workload.partitions, "Partitions or keys")->check(CLI::Range(1, 10'000'000));
  app.add_option("--repeats", repeats, "Runs of each case")->check(CLI::Range(1, 1'000));
  app.add_option("--skip", skipped, "Leave out the cases that match")
      ->default_str("")
      ->allow_extra_args(false);
  app.add_option("--queen", peers.queen_url, "Also measure this Queen MQ server")->type_name("URL");
  app.add_option("--faststream", peers.faststream_python,
                 "Also measure FastStream, with a Python that has it")
      ->type_name("PYTHON");
  app.add_option("--plot", plot_file, "Draw ackbridge beside its peers")->type_name("FILE.svg");
  app.add_flag("--list", list, "Show the cases");
  app.add_flag("--json", json, "Print the results as JSON");
  CLI11_PARSE(app, argc, argv);

  if (list) {
    for (const auto& known : all_cases()) {
      fmt::print("{:<38}{}{}\n", known.name, known.description, known.by_default ? "" : " (on request)");
    }
    return 0;
  }
  auto results = choose(patterns, skipped, peers);
  measure(results, workload, peers, repeats);
  const auto rows = summarise(results);
  if (!json) {
    fmt::print("{} messages of {} bytes, {} partitions, median of {}, {} cores\n\n", workload.count,
               workload.size, workload.partitions, repeats, std::thread::hardware_concurrency());
  }
  fmt::print("{}", json ? as_json(rows) : tables(rows));
  if (!plot_file.empty() && !(std::ofstream(plot_file) << plot(rows) << std::flush)) {
    throw std::runtime_error("cannot write " + plot_file);
  }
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
