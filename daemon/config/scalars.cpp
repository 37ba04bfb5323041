#include "config/scalars.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "config/expand.h"
#include "config/spelling.h"
#include "core/json_text.h"

namespace ackbridge::config {
namespace {

struct Unit {
  std::string_view name;
  int64_t millis;
};
constexpr std::array<Unit, 5> units = {
    {{"d", 86'400'000}, {"h", 3'600'000}, {"m", 60'000}, {"s", 1000}, {"ms", 1}}};
constexpr std::string_view digits = "0123456789";

// Removes the leading run of `letters` from `text`, and returns it.
std::string_view take(std::string_view& text, std::string_view letters) {
  const std::string_view run = text.substr(0, text.find_first_not_of(letters));
  text.remove_prefix(run.size());
  return run;
}

bool is_json_number(std::string_view text) {
  if (take(text, "-").size() > 1) return false;
  const std::string_view whole = take(text, digits);
  if (whole.empty() || (whole.size() > 1 && whole[0] == '0')) return false;
  if (const auto point = take(text, ".");
      !point.empty() && (point.size() > 1 || take(text, digits).empty())) {
    return false;
  }
  if (text.empty()) return true;
  return take(text, "eE").size() == 1 && take(text, "+-").size() <= 1 && !take(text, digits).empty() &&
         text.empty();
}

void append_scalar(std::string& json, const Node& node, std::vector<std::string>& files,
                   Diagnostics& diagnostics) {
  if (!node.quoted && (is_json_number(node.text) || parse_boolean(node.text))) {
    json += lower_case(node.text);
  } else if (const auto text = expand(node, files); !text) {
    diagnostics.push_back(text.error());
  } else if (!is_utf8(*text)) {
    diagnostics.push_back(
        {node.place, "what this refers to is not UTF-8", "store it as text, such as base64"});
  } else {
    append_json_string(json, *text);
  }
}

void append_json(std::string& json, const Node& node, std::vector<std::string>& files,
                 Diagnostics& diagnostics) {
  if (node.kind == Node::Kind::scalar) return append_scalar(json, node, files, diagnostics);
  if (node.kind == Node::Kind::null) {
    json += "null";
    return;
  }
  json += node.kind == Node::Kind::map ? '{' : '[';
  for (const Node::Child& child : node.children) {
    if (&child != node.children.data()) json += ',';
    if (child.key) {
      append_json_string(json, child.key->text);
      json += ':';
    }
    append_json(json, *child.value, files, diagnostics);
  }
  json += node.kind == Node::Kind::map ? '}' : ']';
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

std::string to_json(const Node& node, std::vector<std::string>& files, Diagnostics& diagnostics) {
  std::string json;
  append_json(json, node, files, diagnostics);
  return json;
}

}  // namespace ackbridge::config
