#include <fmt/format.h>

#include <algorithm>

#include "config/sections.h"

namespace ackbridge::config {
namespace {

Key body_key() {
  return {.name = "body",
          .type = Type::body,
          .meaning = "A string is the body as it is; any other YAML is turned into JSON.",
          .required = true};
}

Headers read_headers(const Value& value) {
  Headers headers;
  for (const Value& header : value.children) headers.emplace_back(header.name, header.text);
  return headers;
}

ExpectedOutput read_output(const Value& output) {
  ExpectedOutput expected{output["body"].text};
  if (output["headers"].given) expected.headers = read_headers(output["headers"]);
  if (output["id"].given) expected.id = output["id"].text;
  if (output["partition"].given) expected.partition = output["partition"].text;
  return expected;
}

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& all) {
  std::vector<std::string> names;
  names.reserve(all.size());
  for (const Named& each : all) names.push_back(each.name);
  return names;
}

void check_against_route(const Value& test, const std::vector<Route>& routes, Diagnostics& diagnostics) {
  const Value& name = test["route"];
  if (!name.usable()) return;
  const auto route = std::ranges::find(routes, name.text, &Route::name);
  if (route == routes.end()) {
    return diagnostics.push_back(
        {name.place, fmt::format("unknown route {} in {}", name.quoted(), test.label),
         routes.empty() ? "add it to `routes`" : suggest(name.text, names_of(routes))});
  }
  for (const Value& slot : test["out"].children) {
    if (std::ranges::contains(route->out, slot.name, &Slot::name)) continue;
    diagnostics.push_back({slot.key_place, fmt::format("route `{}` has no slot `{}`", route->name, slot.name),
                           route->out.empty() ? "remove `out`" : suggest(slot.name, names_of(route->out))});
  }
  if (!route->source.name.empty() && !route->from_queue) {
    refuse_keys(test["input"], {"partition"}, "a route that reads a queue", diagnostics);
  }
}

}  // namespace

Keys test_keys() {
  return {
      {.name = "route", .meaning = "The route to give the input to.", .required = true},
      {.name = "input",
       .type = Type::section,
       .meaning = "The message, as in `{body: {id: 7}}`.",
       .required = true,
       .keys = {body_key(),
                {.name = "headers", .type = Type::texts, .meaning = "Its headers, by name."},
                {.name = "id", .meaning = "Its id.", .fallback = "1-0"},
                {.name = "partition", .meaning = "Its partition, in a queue.", .fallback = "Default"},
                {.name = "attempt",
                 .type = Type::integer,
                 .meaning = "Which run this is.",
                 .fallback = "1",
                 .min = 1,
                 .max = 1'000'000'000}}},
      {.name = "outcome",
       .type = Type::choice,
       .meaning = "What must become of the input, after `on_failure` and `retry` are applied.",
       .fallback = "ack",
       .choices = {"ack", "drop", "retry", "dead_letter"}},
      {.name = "reason", .meaning = "Text that the outcome's reason must hold."},
      {.name = "out",
       .type = Type::named_lists,
       .meaning =
           "For each slot, the list of messages that it must get. A slot that is left out must get none.",
       .noun = "slot",
       .keys = {body_key(),
                {.name = "headers",
                 .type = Type::texts,
                 .meaning = "All its headers.",
                 .derived_fallback = "any"},
                {.name = "id", .meaning = "Its id.", .derived_fallback = "any"},
                {.name = "partition", .meaning = "Its partition.", .derived_fallback = "any"}}},
  };
}

RouteTest read_test(const Value& test, const std::vector<Route>& routes, Diagnostics& diagnostics) {
  check_against_route(test, routes, diagnostics);
  const Value& input = test["input"];
  RouteTest read{.name = test.name,
                 .place = test.key_place,
                 .route = test["route"].text,
                 .body = input["body"].text,
                 .headers = read_headers(input["headers"]),
                 .id = input["id"].text,
                 .partition = input["partition"].text,
                 .attempt = static_cast<uint32_t>(input["attempt"].number),
                 .outcome = test["outcome"].text,
                 .reason = test["reason"].text};
  for (const Value& slot : test["out"].children) {
    for (const Value& output : slot.children) read.out[slot.name].push_back(read_output(output));
  }
  return read;
}

}  // namespace ackbridge::config
