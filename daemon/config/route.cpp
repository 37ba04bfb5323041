#include "config/route.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "config/sections.h"

namespace ackbridge::config {
namespace {

// A source's or a slot's stream or queue. The name is empty after a mistake.
struct Endpoint {
  std::string name;
  bool is_stream = false;
  bool is_queue = false;
};

std::optional<Path> parse_path(const std::string& text) {
  if (constexpr std::string_view prefix = "header."; text.starts_with(prefix) && text != prefix) {
    return Path{text, true, {text.substr(prefix.size())}};
  }
  constexpr std::string_view prefix = "body.";
  if (!text.starts_with(prefix) || text.ends_with('.') || text.contains("..")) return {};
  Path path{text};
  for (const auto step : std::views::split(std::string_view(text).substr(prefix.size()), '.')) {
    path.steps.emplace_back(step.begin(), step.end());
  }
  return path;
}

size_t count_parts(const Value& route) {
  return route.faulty ? 1 : std::max<size_t>(route["source"]["stream"].children.size(), 1);
}

class RouteReader {
 public:
  // Reads the route as it is for the stream number `part` of its source.
  RouteReader(const Value& section, size_t part, const KnownBrokers& brokers, Diagnostics& diagnostics)
      : section_(section), part_(part), brokers_(brokers), diagnostics_(diagnostics) {}

  Route read() && {
    route_.name = section_.name;
    route_.place = section_.key_place;
    route_.fingerprint = section_.fingerprint();
    if (section_.faulty) return std::move(route_);
    read_source(section_["source"]);
    read_policy();
    read_handler();
    for (const Value& slot : section_["out"].children) route_.out.push_back(read_slot(slot));
    check_slots();
    return std::move(route_);
  }

 private:
  void report(const Place& place, std::string message, std::string help) {
    diagnostics_.push_back({place, std::move(message), std::move(help)});
  }

  const KnownBroker* find_broker(const Value& name) {
    if (!name.usable()) return nullptr;
    const auto found = std::ranges::find(brokers_, name.text, &KnownBroker::name);
    if (found != brokers_.end()) return &*found;
    if (brokers_.empty()) return nullptr;  // Reported at `brokers`.
    std::vector<std::string> names;
    for (const KnownBroker& broker : brokers_) names.push_back(broker.name);
    report(name.place, fmt::format("unknown broker {} in {}", name.quoted(), section_.label),
           suggest(name.text, names));
    return nullptr;
  }

  // This part's stream among `streams`. Empty after a mistake.
  std::string pick_stream(const Value& streams, bool may_be_shared) {
    const size_t count = streams.children.size();
    const size_t parts = count_parts(section_);
    if (streams.faulty) return {};
    if (count == parts || (count == 1 && may_be_shared)) return streams.children[part_ % count].text;
    if (count == 0) {
      report(streams.place, fmt::format("{} is an empty list", streams.label), "name a stream");
    } else {
      report(streams.place,
             fmt::format("{} names {} of them, and the source reads {}", streams.label, count, parts),
             may_be_shared ? "name one stream, or one for each stream of the source"
                           : "name one for each stream of the source, or remove the key");
    }
    return {};
  }

  Endpoint read_endpoint(const Value& section) {
    const KnownBroker* broker = find_broker(section["broker"]);
    const Value& stream = section["stream"];
    const Value& queue = section["queue"];
    if (!section.usable() || stream.faulty || queue.faulty) return {};
    if (stream.given == queue.given) {
      report(stream.given ? queue.key_place : section.key_place,
             fmt::format("{} has {}", section.label,
                         stream.given ? "both `stream` and `queue`" : "neither `stream` nor `queue`"),
             "name one: a `stream` on a Redis broker, or a `queue` on a queue broker");
      return {};
    }
    if (broker == nullptr) return {};
    const Value& chosen = stream.given ? stream : queue;
    if (broker->has_streams.value_or(stream.given) != stream.given) {
      const std::string_view right = stream.given ? "queue" : "stream";
      report(chosen.key_place,
             fmt::format("{} names a {}, but broker `{}` holds {}s", section.label, chosen.name, broker->name,
                         right),
             fmt::format("write `{}:`, or name another broker", right));
      return {};
    }
    return {stream.given ? pick_stream(stream, true) : queue.text, stream.given, queue.given};
  }

  std::optional<Path> read_path(const Value& value) {
    if (!value.usable()) return {};
    auto path = parse_path(value.text);
    if (!path) {
      report(value.place,
             fmt::format("{} must be `body.<path>` or `header.<name>`, not {}", value.label, value.quoted()),
             "write it like `body.customer.id`, `body.items.0` or `header.tenant`");
    }
    return path;
  }

  static Layout read_layout(const Value& section) {
    return {section["format"].text, section["body_field"].text};
  }

  void read_source(const Value& source) {
    const Endpoint endpoint = read_endpoint(source);
    route_.broker = source["broker"].text;
    route_.from_queue = endpoint.is_queue;
    Subscription& subscription = route_.source;
    subscription.route = route_.name;
    subscription.name = endpoint.name;
    subscription.group = source["group"].given ? source["group"].text : route_.name;
    subscription.start_at_newest = source["start"].text == "newest";
    subscription.lease = source["lease"].duration();
    subscription.workers = static_cast<size_t>(section_["workers"].number);
    subscription.layout = read_layout(source);
    subscription.trim_consumed = source["trim"].text == "consumed";
    route_.key = read_path(section_["key"]);

    if (endpoint.is_queue) {
      refuse_keys(source, {"trim", "format", "body_field"}, "a stream", diagnostics_);
      refuse_keys(section_, {"key"}, "a stream: a queue's partition is its key", diagnostics_);
      refuse_keys(section_, {"dead_letter"}, "a stream: a queue keeps its own dead letters", diagnostics_);
    }
    if (endpoint.is_stream) {
      const Value& dead = section_["dead_letter"]["stream"];
      subscription.dead_letter_stream =
          dead.given ? pick_stream(dead, false)
                     : fmt::format("{}:dead:{}", subscription.name, subscription.group);
      if (!subscription.name.empty() &&
          std::ranges::contains(source["stream"].children, subscription.dead_letter_stream, &Value::text)) {
        report(dead.place,
               fmt::format("{} is the route's own source, so its dead letters would go round for ever",
                           dead.label),
               "name another stream, or remove the key");
      }
    }
  }

  void read_policy() {
    Policy& policy = route_.policy;
    policy.batch_max = static_cast<size_t>(section_["batch"].number);
    policy.timeout = section_["timeout"].duration();
    policy.on_decode = static_cast<OnFailure>(section_["on_failure"]["decode"].number);
    policy.on_error = static_cast<OnFailure>(section_["on_failure"]["error"].number);
    policy.receipt_grace = section_["source"]["receipt_grace"].duration();

    const Value& retry = section_["retry"];
    const Value& first = retry["backoff"];
    const Value& longest = retry["max_backoff"];
    policy.attempts = static_cast<uint32_t>(retry["attempts"].number);
    // A default gives way to what the user wrote.
    policy.backoff = first.given ? first.duration() : std::min(first.duration(), longest.duration());
    policy.backoff_max = longest.given ? longest.duration() : std::max(first.duration(), longest.duration());
    if (first.usable() && longest.usable() && policy.backoff > policy.backoff_max) {
      report(longest.place, fmt::format("{} is shorter than `backoff`", longest.label),
             "raise it, or lower `backoff`");
    }
  }

  void read_handler() {
    const Value& handler = section_["handler"];
    const Value& options = section_["options"];
    route_.handler = {handler.text, handler.place};
    route_.options = {options.text, options.given ? options.key_place : handler.place};
    if (!options.given) return;
    if (!handler.written()) {
      refuse_keys(section_, {"options"}, "a route with a `handler`", diagnostics_);
    } else if (options.node->kind != Node::Kind::map) {
      report(options.place, fmt::format("{} must be a map", options.label), "write `options: {NAME: VALUE}`");
    } else {
      for (const Node::Child& option : options.node->children) {
        const Node& placed = option.value->kind == Node::Kind::scalar ? *option.value : *option.key;
        route_.option_places[option.key->text] = placed.place;
      }
    }
  }

  Slot read_slot(const Value& section) {
    const Endpoint endpoint = read_endpoint(section);
    if (endpoint.is_stream) refuse_keys(section, {"partition", "partition_by"}, "a queue", diagnostics_);
    if (endpoint.is_queue) {
      refuse_keys(section, {"format", "body_field"}, "a stream", diagnostics_);
      if (section["partition"].given && section["partition_by"].given) {
        report(section["partition_by"].key_place,
               fmt::format("{} has both `partition` and `partition_by`", section.label),
               "remove one of them");
      }
    }
    return {.name = section.name,
            .place = section.key_place,
            .broker = section["broker"].text,
            .destination = {endpoint.name, read_layout(section)},
            .direct = section["policy"].text != "transactional",
            .partition = section["partition"].text,
            .partition_by = read_path(section["partition_by"]),
            .to_queue = endpoint.is_queue};
  }

  void check_slots() {
    const Value& handler = section_["handler"];
    if (!handler.written() && !section_["out"].faulty && route_.out.empty()) {
      report(route_.place,
             fmt::format("{} has neither a `handler` nor a slot in `out`, so it would discard every message",
                         section_.label),
             "add a slot, as in `out: {main: {broker: NAME, stream: NAME}}`, or a handler");
    }
    const Slot* first = nullptr;
    for (const Slot& slot : route_.out) {
      if (slot.direct || slot.destination.name.empty()) continue;
      if (first == nullptr) first = &slot;
      if (slot.broker == first->broker) continue;
      report(slot.place,
             fmt::format(
                 "the transactional slots of {} must share one broker, but `{}` is on `{}` and `{}` on `{}`",
                 section_.label, first->name, first->broker, slot.name, slot.broker),
             "give the other broker a route of its own, or use `policy: direct`, which is at least once");
    }
  }

  const Value& section_;
  const size_t part_;
  const KnownBrokers& brokers_;
  Diagnostics& diagnostics_;
  Route route_;
};

}  // namespace

std::vector<Route> read_route(const Value& route, const KnownBrokers& brokers, Diagnostics& diagnostics) {
  std::vector<Route> parts;
  for (size_t part = 0; part < count_parts(route); ++part) {
    Route next = RouteReader(route, part, brokers, diagnostics).read();
    const auto reads_the_same = [&](const Route& other) { return other.source.name == next.source.name; };
    if (next.source.name.empty() || std::ranges::none_of(parts, reads_the_same)) {
      parts.push_back(std::move(next));
      continue;
    }
    const Value& stream = route["source"]["stream"].children[part];
    diagnostics.push_back({stream.place, fmt::format("{} reads {} twice", route.label, stream.quoted()),
                           "list each stream once"});
  }
  return parts;
}

Place Route::place_of_option(const std::string& option, int line) const {
  const auto found = option_places.find(option);
  if (found == option_places.end()) return options.place;
  Place within = found->second;
  // Only a `|` block keeps the lines of the file.
  const std::string_view head = within.source_line(within.line);
  if (line < 1 || head.find('|') != static_cast<size_t>(within.column) - 1) return within;
  within.line += line;
  const std::string_view text = within.source_line(within.line);
  const size_t indent = std::min(text.find_first_not_of(' '), text.size());
  within.column = static_cast<int>(indent) + 1;
  within.width = static_cast<int>(text.size() - indent);
  return within;
}

}  // namespace ackbridge::config
