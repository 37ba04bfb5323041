#include "support/sites/cue.h"

#include <fmt/format.h>

#include <charconv>
#include <stdexcept>
#include <utility>

namespace ackbridge::test {

Sample cue(long long n, std::string_view key, std::string_view script) {
  return {.body = fmt::format(R"({{"n":{},"key":"{}"{}{}}})", n, key, script.empty() ? "" : ",", script),
          .partition = std::string(key)};
}

std::vector<Sample> cues(long long first, long long count, int keys, std::string_view script) {
  std::vector<Sample> samples;
  for (auto n = first; n < first + count; ++n)
    samples.push_back(cue(n, fmt::format("k{}", n % keys), script));
  return samples;
}

std::string gated(const TempFolder& gates) {
  return fmt::format(R"("trace":true,"gate":"{}")", gates.path("open"));
}

long long number_in(std::string_view json, std::string_view name) {
  const auto label = fmt::format("\"{}\":", name);
  const size_t at = json.find(label);
  if (at == std::string_view::npos) throw std::runtime_error(fmt::format("no member {} in {}", name, json));
  long long number = 0;
  std::from_chars(json.data() + at + label.size(), json.data() + json.size(), number);
  return number;
}

Numbers numbers(const std::vector<Sample>& samples) {
  Numbers found;
  for (const auto& sample : samples) found.push_back(number_in(sample.body, "n"));
  return found;
}

std::vector<Run> runs_of(long long n, std::string_view log) {
  const auto label = fmt::format("puppet runs {{\"n\":{},", n);
  std::vector<Run> runs;
  for (size_t at = log.find(label); at != std::string_view::npos; at = log.find(label, at + 1)) {
    runs.push_back({number_in(log.substr(at), "attempt"), Millis(number_in(log.substr(at), "at_ms"))});
  }
  return runs;
}

std::string audit(const std::vector<Sample>& outputs, long long count, int keys, int parts) {
  std::vector<int> seen(count * parts);
  Numbers latest(keys, -1);
  size_t disordered = 0;
  for (const auto& output : outputs) {
    const auto n = number_in(output.body, "n");
    const auto place = (n * parts) + (parts > 1 ? number_in(output.body, "part") : 0);
    ++seen.at(place);
    if (keys > 0 && std::exchange(latest[n % keys], place) > place) ++disordered;
  }
  const auto lost = std::ranges::count(seen, 0);
  const auto duplicated = std::ranges::count_if(seen, [](int times) { return times > 1; });
  if (lost == 0 && duplicated == 0 && disordered == 0) return "";
  return fmt::format("of {}: {} lost, {} duplicated, {} out of order", seen.size(), lost, duplicated,
                     disordered);
}

}  // namespace ackbridge::test
