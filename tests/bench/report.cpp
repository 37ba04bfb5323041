#include "bench/report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace ackbridge::bench {
namespace {

struct Summary {
  std::string name;
  double rate;
  double rate_min;
  double rate_max;
  double share = 0;
  // CPU seconds per million messages.
  double subject_cpu;
  double redis_cpu;
  double postgres_cpu;
  double peak_megabytes;
  std::string note;
};

double rate_of(const Measurement& run) { return static_cast<double>(run.messages) / run.seconds; }

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

Summary summarise(const Series& series) {
  auto runs = series.runs;
  std::ranges::sort(runs, {}, rate_of);
  const auto median_of = [&](const auto& figure) {
    std::vector<double> values(runs.size());
    std::ranges::transform(runs, values.begin(), figure);
    return median(values);
  };
  const auto per_million = [&](double Measurement::* cpu) {
    return median_of(
        [&](const Measurement& run) { return run.*cpu * 1e6 / static_cast<double>(run.messages); });
  };
  const auto peak = std::ranges::max(runs, {}, &Measurement::peak_memory_bytes).peak_memory_bytes;
  return {.name = series.bench_case.name,
          .rate = median_of(rate_of),
          .rate_min = rate_of(runs.front()),
          .rate_max = rate_of(runs.back()),
          .subject_cpu = per_million(&Measurement::subject_cpu),
          .redis_cpu = per_million(&Measurement::redis_cpu),
          .postgres_cpu = per_million(&Measurement::postgres_cpu),
          .peak_megabytes = static_cast<double>(peak) / 1e6,
          .note = runs[runs.size() / 2].note};
}

// The baseline comes first.
std::vector<Summary> summarise(const std::vector<Series>& results) {
  std::vector<Summary> rows(results.size());
  std::ranges::transform(results, rows.begin(), [](const Series& series) { return summarise(series); });
  for (auto& row : rows) row.share = row.rate / rows.front().rate;
  return rows;
}

std::string thousands(double value) {
  auto digits = fmt::format("{:.0f}", value);
  for (auto at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(at, ",");
  return digits;
}

}  // namespace

std::string table(const std::vector<Series>& results) {
  constexpr std::string_view line = "| {:<26} | {:>9} | {:>19} | {:>5} | {:>7} | {:>5} | {:>10} | {:>7} |\n";
  auto text =
      fmt::format(line, "Case", "msg/s", "Spread", "Share", "Subject", "Redis", "PostgreSQL", "Peak MB");
  text += fmt::format("|{0:-<28}|{0:->10}:|{0:->20}:|{0:->6}:|{0:->8}:|{0:->6}:|{0:->11}:|{0:->8}:|\n", "");
  std::string notes;
  const auto fixed = [](double value) { return fmt::format("{:.2f}", value); };
  for (const auto& row : summarise(results)) {
    text += fmt::format(line, row.name, thousands(row.rate),
                        thousands(row.rate_min) + "-" + thousands(row.rate_max),
                        fmt::format("{:.{}f}", row.share, row.share < 0.1 ? 3 : 2), fixed(row.subject_cpu),
                        fixed(row.redis_cpu), fixed(row.postgres_cpu),
                        row.peak_megabytes > 0 ? thousands(row.peak_megabytes) : "");
    if (!row.note.empty()) notes += fmt::format("{}: {}\n", row.name, row.note);
  }
  return text +
         "\nShare is of the bare loop. Subject, Redis and PostgreSQL are CPU seconds per million "
         "messages.\n" +
         notes;
}

std::string as_json(const std::vector<Series>& results) {
  std::vector<std::string> objects;
  for (const auto& row : summarise(results)) {
    objects.push_back(fmt::format(
        R"({{"case":"{}","rate":{},"rate_min":{},"rate_max":{},"share":{},"subject_cpu":{},"redis_cpu":{},)"
        R"("postgres_cpu":{},"peak_megabytes":{},"note":{:?}}})",
        row.name, row.rate, row.rate_min, row.rate_max, row.share, row.subject_cpu, row.redis_cpu,
        row.postgres_cpu, row.peak_megabytes, row.note));
  }
  return fmt::format("[{}]\n", fmt::join(objects, ",\n "));
}

}  // namespace ackbridge::bench
