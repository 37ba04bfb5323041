#include "admin/reports.h"

#include <fmt/chrono.h>

#include "core/optional_text.h"
#include "json/base64.h"

namespace ackbridge::admin {
namespace {

// A string, or {"base64": ...} for what is not UTF-8.
std::string bytes_as_json(std::string_view bytes) {
  std::string text;
  json::append_bytes(text, bytes);
  return text;
}

JsonArray slots_of(const RouteOverview& route) {
  JsonArray slots;
  for (size_t index = 0; index < route.parts.front()->out.size(); ++index) {
    std::vector<std::string_view> seen;
    JsonArray names;
    for (const auto& part : route.parts) {
      const std::string& name = part->out[index].destination.name;
      if (!std::ranges::contains(seen, name)) names.add(seen.emplace_back(name));
    }
    const config::Slot& slot = route.parts.front()->out[index];
    slots.add(JsonObject()
                  .add("slot", slot.name)
                  .add("broker", slot.broker)
                  .add("kind", slot.to_queue ? "queue" : "stream")
                  .add("names", names)
                  .add("policy", slot.direct ? "direct" : "transactional"));
  }
  return slots;
}

JsonObject route_as_json(const RouteOverview& route) {
  const config::Route& settings = *route.parts.front();
  const route::Report& report = route.report;
  JsonArray names;
  for (const auto& part : route.parts) names.add(part->source.name);
  return JsonObject()
      .add("name", settings.name)
      .add("state", route.rate || report.state == route::State::paused ? name_of(report.state) : "unknown")
      .add("lag", report.backlog.lag)
      .add("pending", report.backlog.pending)
      .add("oldest_pending_ms", report.backlog.oldest_pending.count())
      .add("rate", route.rate)
      .add("dead_letters", report.backlog.dead_letters)
      .add("vanished", report.backlog.vanished)
      .add("acked", report.acked)
      .add("dropped", report.dropped)
      .add("retries", report.retries)
      .add("last_error", null_if_empty(report.last_error))
      .add("source", JsonObject()
                         .add("broker", settings.broker)
                         .add("kind", settings.from_queue ? "queue" : "stream")
                         .add("names", names)
                         .add("group", settings.source.group))
      .add("handler", null_if_empty(settings.handler.value))
      .add("workers", settings.source.workers)
      .add("out", slots_of(route));
}

}  // namespace

JsonObject to_json(const Overview& overview) {
  JsonArray brokers;
  for (const BrokerReport& broker : overview.brokers) {
    brokers.add(JsonObject()
                    .add("name", broker.name)
                    .add("address", broker.address)
                    .add("connected", broker.connected)
                    .add("last_error", null_if_empty(broker.last_error)));
  }
  JsonArray routes;
  for (const RouteOverview& route : overview.routes) routes.add(route_as_json(route));
  return JsonObject()
      .add("version", ACKBRIDGE_VERSION)
      .add("ready", overview.obstacles().empty())
      .add("reload_error", null_if_empty(overview.reload_error))
      .add("listener_error", null_if_empty(overview.listener_error))
      .add("brokers", brokers)
      .add("routes", routes);
}

JsonObject to_json(const Sample& sample, size_t body_size_max) {
  JsonObject headers;
  for (const auto& [name, value] : sample.headers) headers.add(name, RawJson{bytes_as_json(value)});
  const std::string_view body = sample.body;
  size_t size = std::min(body.size(), body_size_max);
  while (size > 0 && size < body.size() && (body[size] & 0xc0) == 0x80) --size;  // Not within a character.
  return JsonObject()
      .add("id", sample.id)
      .add("partition", null_if_empty(sample.partition))
      .add("time", format_time(sample.time))
      .add("headers", headers)
      .add("size", body.size())
      .add("body", RawJson{bytes_as_json(body.substr(0, size))});
}

JsonObject to_json(const DeadLetter& letter, size_t body_size_max) {
  return JsonObject()
      .add("id", letter.id)
      .add("reason", letter.reason)
      .add("attempts", letter.attempts)
      .add("message", to_json(letter.message, body_size_max));
}

std::string format_time(WallTime time) { return fmt::format("{:%FT%TZ}", time); }

}  // namespace ackbridge::admin
