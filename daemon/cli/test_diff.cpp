#include "cli/test_diff.h"

#include <algorithm>
#include <charconv>
#include <tuple>

#include "core/lower_case.h"
#include "json/document.h"

namespace ackbridge::cli {
namespace {

// The sign, the digits and the power of ten. A double would make large integers equal.
std::tuple<bool, std::string, int64_t> exact_number(std::string_view text) {
  const size_t mantissa_end = std::min(text.find_first_of("eE"), text.size());
  std::string_view exponent = text.substr(mantissa_end);
  exponent.remove_prefix(std::min(exponent.find_first_not_of("eE+"), exponent.size()));
  int written_power = 0;
  std::from_chars(exponent.begin(), exponent.end(), written_power);

  std::string digits(text.substr(0, mantissa_end));
  int64_t power = written_power;
  if (const size_t point = digits.find('.'); point != std::string::npos) {
    power -= std::ssize(digits.erase(point, 1)) - static_cast<int64_t>(point);
  }
  digits.erase(0, digits.find_first_not_of("-0"));
  if (digits.empty()) return {};
  for (; digits.back() == '0'; ++power) digits.pop_back();
  return {text.starts_with('-'), digits, power};
}

bool same_scalar(const json::Value& a, const json::Value& b) {
  const auto is_number = [](const json::Value& value) {
    return value.text.find_first_of("-0123456789") == 0;
  };
  if (is_number(a) && is_number(b)) return exact_number(a.text) == exact_number(b.text);
  return a.is_string() && b.is_string() ? a.string == b.string : a.text == b.text;
}

class Differ {
 public:
  std::vector<Difference> found;

  void compare_text(std::string place, std::optional<std::string> expected,
                    std::optional<std::string> actual) {
    if (expected != actual) found.push_back({std::move(place), std::move(expected), std::move(actual)});
  }

  void compare_slot(const std::string& slot, const std::vector<config::ExpectedOutput>& expected,
                    const std::vector<ObservedOutput>& actual) {
    for (size_t index = 0; index < std::max(expected.size(), actual.size()); ++index) {
      const std::string place = fmt::format("out.{}[{}]", slot, index);
      if (index >= actual.size()) {
        found.push_back({place, expected[index].body, {}});
      } else if (index >= expected.size()) {
        found.push_back({place, {}, actual[index].body});
      } else {
        compare_output(place, expected[index], actual[index]);
      }
    }
  }

 private:
  void compare_output(const std::string& place, const config::ExpectedOutput& expected,
                      const ObservedOutput& actual) {
    const auto expected_json = json::Document::parse(expected.body);
    const auto actual_json = json::Document::parse(actual.body);
    if (expected_json && actual_json) {
      compare_json(place + ".body", &expected_json->root(), &actual_json->root());
    } else {
      compare_text(place + ".body", expected.body, actual.body);
    }
    if (expected.headers) compare_headers(place + ".headers.", *expected.headers, actual.headers);
    const auto if_set = [](const std::string& text) {
      return text.empty() ? std::nullopt : std::optional(text);
    };
    if (expected.id) compare_text(place + ".id", expected.id, if_set(actual.id));
    if (expected.partition) compare_text(place + ".partition", expected.partition, if_set(actual.partition));
  }

  void compare_headers(const std::string& place, const config::Headers& expected,
                       const config::Headers& actual) {
    std::map<std::string, Difference> sides;
    for (const auto& [name, value] : expected) sides[lower_case(name)].expected = value;
    for (const auto& [name, value] : actual) sides[lower_case(name)].actual = value;
    for (const auto& [name, both] : sides) compare_text(place + name, both.expected, both.actual);
  }

  void compare_json(const std::string& place, const json::Value* expected, const json::Value* actual) {
    if (expected != nullptr && actual != nullptr) {
      const bool is_container = expected->is_object() || expected->is_array();
      if (is_container && expected->text.front() == actual->text.front())
        return compare_children(place, *expected, *actual);
      if (same_scalar(*expected, *actual)) return;
    }
    const auto text_of = [](const json::Value* value) {
      return value == nullptr ? std::nullopt : std::optional(std::string(value->text));
    };
    found.push_back({place, text_of(expected), text_of(actual)});
  }

  void compare_children(const std::string& place, const json::Value& expected, const json::Value& actual) {
    // By index in an array, by name in an object.
    std::map<std::pair<size_t, std::string_view>, std::array<const json::Value*, 2>> children;
    for (const size_t side : {0, 1}) {
      size_t index = 0;
      for (const json::Value& child : side == 0 ? expected : actual)
        children[{expected.is_array() ? index++ : 0, child.key}][side] = &child;
    }
    for (const auto& [step, sides] : children) {
      compare_json(expected.is_array() ? fmt::format("{}[{}]", place, step.first)
                                       : fmt::format("{}.{}", place, step.second),
                   sides[0], sides[1]);
    }
  }
};

}  // namespace

std::vector<Difference> differences(const config::RouteTest& test, const Observed& observed) {
  Differ differ;
  if (test.outcome != observed.outcome) {
    differ.compare_text("outcome", test.outcome,
                        observed.outcome + (observed.reason.empty() ? "" : ": " + observed.reason));
  } else if (!observed.reason.contains(test.reason)) {
    differ.compare_text("reason", fmt::format("...{}...", test.reason), observed.reason);
  }
  auto expected = test.out;
  auto actual = observed.out;
  for (const auto& [slot, outputs] : actual) expected.try_emplace(slot);
  for (const auto& [slot, outputs] : expected) differ.compare_slot(slot, outputs, actual[slot]);
  return std::move(differ.found);
}

}  // namespace ackbridge::cli
