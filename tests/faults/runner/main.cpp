#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <fstream>
#include <future>

#include "faults/runner/faults.h"
#include "faults/runner/round.h"
#include "faults/runner/sabotage.h"
#include "faults/runner/soak.h"

namespace ackbridge::faults {
namespace {

using Clock = std::chrono::steady_clock;
using Minutes = std::chrono::duration<double, std::ratio<60>>;

struct Options {
  uint64_t seed = std::random_device()();
  double minutes = 2;
  size_t faults_min = 0;
  size_t messages_min = 0;
  size_t round = 0;
  size_t jobs = 1;
  unsigned lull_ms = 0;
  size_t rate = 15'000;
  Choice choice;
  std::string without;
  bool soak = false;
  bool list = false;
};

void list() {
  for (const Course& course : courses()) fmt::print("direction {}\n", course.name());
  for (const Fault& fault : all_faults()) fmt::print("fault {:<18}{}\n", fault.name, fault.description);
}

void report_failure(const Options& options, size_t round, const RoundResult& result) {
  const auto path = test::build_path(fmt::format("faults-{}-{}.log", options.seed, round));
  std::ofstream(path) << result.logs;
  fmt::print(
      "FAILED: {}\nThe logs are in {}. To replay this round, use the same options with: --seed {} --round "
      "{}\n",
      result.violations.total() > 0 ? result.violations.text() : result.failure, path, options.seed, round);
}

struct Totals {
  void add(const RoundResult& result) {
    ++rounds;
    inputs += result.inputs;
    for (const auto& [name, tally] : result.tallies) {
      tallies[name].struck += tally.struck;
      tallies[name].missed += tally.missed;
      faults += tally.struck;
    }
  }

  [[nodiscard]] Minutes took() const { return Clock::now() - start; }

  [[nodiscard]] bool suffice(const Options& options) const {
    return options.round != 0 || (took() >= Minutes(options.minutes) && faults >= options.faults_min &&
                                  inputs >= options.messages_min);
  }

  Clock::time_point start = Clock::now();
  size_t rounds = 0;
  size_t inputs = 0;
  size_t faults = 0;
  std::map<std::string_view, Tally> tallies;
};

void report_success(const Totals& totals) {
  constexpr size_t misses_max = 8;
  fmt::print("struck missed\n");
  for (const auto& [name, tally] : totals.tallies) {
    fmt::print("{:>6} {:>6} {}\n", tally.struck, tally.missed, name);
    if (tally.struck == 0 && tally.missed > misses_max)
      throw std::runtime_error(fmt::format("`{}` never struck", name));
  }
  fmt::print("{} faults over {} messages in {} rounds and {:.1f} minutes: {}\n", totals.faults, totals.inputs,
             totals.rounds, totals.took().count(), Violations().text());
}

// Rounds, which several threads may play at once.
class Run {
 public:
  Run(const Options& options, const test::DaemonOptions& daemon) : options_(options), daemon_(daemon) {}

  void play_rounds() {
    test::PostgresServer postgres;
    const Setting setting{postgres, daemon_, options_.rate, test::Millis(options_.lull_ms)};
    std::unique_lock lock(mutex_);
    while (!verdict_ && (started_ == 0 || !totals_.suffice(options_))) {
      const size_t round = std::max<size_t>(options_.round, 1) + started_++;
      const auto schedule = draw_schedule(options_.seed, round, options_.choice);
      fmt::print("round {}: {}\n", round, schedule.text());
      lock.unlock();
      const auto result = play(schedule, setting);
      lock.lock();
      judge(round, result);
    }
  }

  [[nodiscard]] bool conclude() const {
    if (verdict_) return *verdict_;
    if (!options_.without.empty()) throw std::runtime_error("the missing safeguard went unnoticed");
    report_success(totals_);
    return true;
  }

 private:
  void judge(size_t round, const RoundResult& result) {
    if (options_.without.empty() && !result.passed()) {
      report_failure(options_, round, result);
      verdict_ = false;
    } else if (result.violations.lost + result.violations.duplicated > 0) {
      fmt::print("noticed the missing {}: {}\n", options_.without, result.violations.text());
      verdict_ = true;
    } else {
      totals_.add(result);
      fmt::print("  after round {}: {} faults over {} messages\n", round, totals_.faults, totals_.inputs);
    }
  }

  const Options& options_;
  const test::DaemonOptions& daemon_;
  std::mutex mutex_;
  size_t started_ = 0;
  Totals totals_;
  std::optional<bool> verdict_;  // Set by a round that ends the run.
};

bool succeeds(const Options& options) {
  const test::TempFolder folder;
  // Always a copy, so that a build during a long run changes nothing.
  const test::DaemonOptions daemon{.program = copy_daemon(folder, options.without)};
  if (options.soak) {
    test::PostgresServer postgres;
    return soak({postgres, daemon, options.rate},
                std::chrono::round<std::chrono::seconds>(Minutes(options.minutes)));
  }

  fmt::print("seed {}\n", options.seed);
  Run run(options, daemon);
  std::vector<std::future<void>> jobs(options.jobs);
  for (auto& job : jobs) job = std::async(std::launch::async, &Run::play_rounds, &run);
  for (auto& job : jobs) job.get();
  return run.conclude();
}

int parse_and_run(int argc, char** argv) {
  std::vector<std::string> course_names;
  std::vector<std::string> fault_names;
  for (const Course& course : courses()) course_names.push_back(course.name());
  for (const Fault& fault : all_faults()) fault_names.emplace_back(fault.name);

  Options options;
  CLI::App app("Breaks daemons, links and servers under load, then checks every message.", "./dev faults");
  app.footer("Example: ./dev faults --seed 7 --minutes 10 --direction stream-to-queue");
  app.add_option("--seed", options.seed, "Decides every round's schedule; random unless given");
  app.add_option("--minutes", options.minutes, "No round starts after this long")->capture_default_str();
  app.add_option("--faults", options.faults_min, "But go on until so many faults have struck");
  app.add_option("--messages", options.messages_min, "And until so many inputs are checked");
  app.add_option("--round", options.round, "Play only this round of the seed");
  app.add_option("--rate", options.rate, "Inputs per second, while the daemons keep up")
      ->capture_default_str()
      ->check(CLI::Range(1, 1'000'000));
  app.add_option("--jobs", options.jobs, "Rounds at a time")->capture_default_str()->check(CLI::Range(1, 64));
  app.add_option("--lull", options.lull_ms, "Milliseconds of flow between a recovery and the next fault");
  app.add_option("--per-round", options.choice.blows, "Faults per round")->capture_default_str();
  app.add_option("--direction", options.choice.courses, "Only these")
      ->check(CLI::IsMember(course_names).description(""));
  app.add_option("--fault", options.choice.faults, "Only these")
      ->check(CLI::IsMember(fault_names).description(""));
  app.add_option("--without", options.without,
                 "Take a safeguard out; succeeds if that loses or repeats a message")
      ->check(CLI::IsMember(safeguards()));
  app.add_flag("--soak", options.soak, "In place of rounds, check that a daemon under load does not grow");
  app.add_flag("--list", options.list, "Show the directions and faults");
  CLI11_PARSE(app, argc, argv);
  if (options.list) return list(), 0;
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  return succeeds(options) ? 0 : 1;
}

}  // namespace
}  // namespace ackbridge::faults

int main(int argc, char** argv) try {
  return ackbridge::faults::parse_and_run(argc, argv);
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 1;
}
