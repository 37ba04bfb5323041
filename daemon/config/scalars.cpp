#include "config/scalars.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace ackbridge::config {
namespace {

struct Unit {
  std::string_view name;
  int64_t millis;
};
constexpr std::array<Unit, 5> units = {
    {{"d", 86'400'000}, {"h", 3'600'000}, {"m", 60'000}, {"s", 1000}, {"ms", 1}}};

// Removes the leading run of `letters` from `text`, and returns it.
std::string_view take(std::string_view& text, std::string_view letters) {
  const std::string_view run = text.substr(0, text.find_first_not_of(letters));
  text.remove_prefix(run.size());
  return run;
}

template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) return {};
  return number;
}

}  // namespace

std::optional<int64_t> parse_integer(std::string_view text) { return parse_number<int64_t>(text); }

std::optional<Millis> parse_duration(std::string_view text) {
  double millis = 0;
  do {
    const auto count = parse_number<double>(take(text, "0123456789."));
    take(text, " ");
    const auto* unit = std::ranges::find(units, take(text, "dhms"), &Unit::name);
    take(text, " ");
    if (!count || unit == units.end()) return {};
    millis += *count * static_cast<double>(unit->millis);
  } while (!text.empty());
  constexpr double beyond_any_limit = 1e15;
  return Millis(std::llround(std::min(millis, beyond_any_limit)));
}

std::string format_duration(Millis duration) {
  if (duration.count() == 0) return "0s";
  const auto* unit =
      std::ranges::find_if(units, [&](Unit each) { return duration.count() % each.millis == 0; });
  return fmt::format("{}{}", duration.count() / unit->millis, unit->name);
}

std::optional<bool> parse_boolean(std::string_view text) {
  if (text == "true" || text == "True" || text == "TRUE") return true;
  if (text == "false" || text == "False" || text == "FALSE") return false;
  return {};
}

}  // namespace ackbridge::config
