#include "bench/report.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/json_builder.h"

namespace ackbridge::bench {
namespace {

double rate_of(const Measurement& run) { return static_cast<double>(run.messages) / run.seconds; }

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

Summary summarise_one(const Series& series) {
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
  std::optional<Latency> latency;
  const auto median_latency = [&](double Latency::* figure) {
    return median_of([&](const Measurement& run) { return *run.latency.*figure; });
  };
  if (runs.front().latency) {
    latency = {median_latency(&Latency::p50), median_latency(&Latency::p99),
               median_latency(&Latency::p99_from_send)};
  }
  return {.name = series.bench_case.name,
          .description = series.bench_case.description,
          .versus = series.bench_case.versus,
          .rate = median_of(rate_of),
          .rate_min = rate_of(runs.front()),
          .rate_max = rate_of(runs.back()),
          .subject_cpu = per_million(&Measurement::subject_cpu),
          .redis_cpu = per_million(&Measurement::redis_cpu),
          .postgres_cpu = per_million(&Measurement::postgres_cpu),
          .peak_megabytes = static_cast<double>(peak) / 1e6,
          .note = runs[runs.size() / 2].note,
          .latency = latency};
}

// Round by round, since runs that are close in time meet the same machine.
double median_ratio(const Series& series, const Series& base) {
  std::vector<double> ratios(series.runs.size());
  std::ranges::transform(
      series.runs, base.runs, ratios.begin(),
      [](const Measurement& run, const Measurement& other) { return rate_of(run) / rate_of(other); });
  return median(ratios);
}

std::string ratio_text(double ratio) { return fmt::format("{:.{}f}", ratio, ratio < 0.1 ? 3 : 2); }

}  // namespace

std::vector<Summary> summarise(const std::vector<Series>& results) {
  std::vector<Summary> rows;
  for (const Series& series : results) {
    Summary& row = rows.emplace_back(summarise_one(series));
    row.share = median_ratio(series, results.front());
    const auto base =
        std::ranges::find(results, row.versus, [](const Series& each) { return each.bench_case.name; });
    if (base != results.end()) row.ratio = median_ratio(series, *base);
  }
  return rows;
}

std::string thousands(double value) {
  auto digits = fmt::format("{:.0f}", value);
  for (auto at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(at, ",");
  return digits;
}

std::string tables(const std::vector<Summary>& rows) {
  constexpr std::string_view line =
      "| {:<36} | {:>9} | {:>19} | {:>5} | {:>7} | {:>6} | {:>10} | {:>7} | {} |\n";
  auto text = fmt::format(line, "Case", "msg/s", "Spread", "Share", "Subject", "Redis", "PostgreSQL",
                          "Peak MB", "Notes");
  text += fmt::format(
      "|{0:-<38}|{0:->10}:|{0:->20}:|{0:->6}:|{0:->8}:|{0:->7}:|{0:->11}:|{0:->8}:|-------|\n", "");
  std::string latencies;
  // CPU time is counted in ticks, so that of an idle server can come out just below zero.
  const auto fixed = [](double value) { return fmt::format("{:.2f}", std::max(value, 0.0)); };
  for (const auto& row : rows) {
    if (row.latency) {
      latencies += fmt::format("| {:<36} | {:>6.2f} | {:>6.2f} | {:>17.2f} |\n", row.name, row.latency->p50,
                               row.latency->p99, row.latency->p99_from_send);
      continue;
    }
    std::string notes = row.versus.empty() ? "" : fmt::format("{} of {}", ratio_text(row.ratio), row.versus);
    notes += (notes.empty() || row.note.empty() ? "" : "; ") + row.note;
    text += fmt::format(line, row.name, thousands(row.rate),
                        thousands(row.rate_min) + "-" + thousands(row.rate_max), ratio_text(row.share),
                        fixed(row.subject_cpu), fixed(row.redis_cpu), fixed(row.postgres_cpu),
                        row.peak_megabytes > 0 ? thousands(row.peak_megabytes) : "", notes);
  }
  text +=
      "\nShare is of the bare loop. Subject, Redis and PostgreSQL are CPU seconds per million messages.\n";
  if (latencies.empty()) return text;
  return text +
         fmt::format(
             "\n| {:<36} | p50 ms | p99 ms | p99 from the send |\n|{:-<38}|-------:|-------:|{:->18}:|\n{}",
             "Case", "", "", latencies);
}

std::string as_json(const std::vector<Summary>& rows) {
  JsonArray objects;
  for (const auto& row : rows) {
    JsonObject object;
    object.add("case", row.name)
        .add("rate", row.rate)
        .add("rate_min", row.rate_min)
        .add("rate_max", row.rate_max);
    object.add("share", row.share).add("subject_cpu", row.subject_cpu).add("redis_cpu", row.redis_cpu);
    object.add("postgres_cpu", row.postgres_cpu)
        .add("peak_megabytes", row.peak_megabytes)
        .add("note", row.note);
    if (!row.versus.empty()) object.add("versus", row.versus).add("ratio", row.ratio);
    if (const auto& latency = row.latency) {
      object.add("p50_ms", latency->p50)
          .add("p99_ms", latency->p99)
          .add("p99_from_send_ms", latency->p99_from_send);
    }
    objects.add(object);
  }
  return objects.text() + "\n";
}

}  // namespace ackbridge::bench
