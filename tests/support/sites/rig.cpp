#include "support/sites/rig.h"

#include <fmt/format.h>

#include <stdexcept>

namespace ackbridge::test {
namespace {

std::unique_ptr<Site> stream() { return stream_site(); }
std::unique_ptr<Site> queue() { return queue_site(); }

std::string and_also(const std::string& members) { return members.empty() ? "" : ", " + members; }

}  // namespace

std::vector<SiteKind> site_kinds() { return {{"stream", stream}, {"queue", queue}}; }

std::vector<Direction> directions() {
  return {
      {"stream-stream", stream, {}}, {"stream-queue", stream, queue},         {"queue-stream", queue, stream},
      {"queue-queue", queue, {}},    {"stream-other-stream", stream, stream},
  };
}

Rig::Rig(const Direction& direction)
    : Rig(direction.source(), direction.destination ? direction.destination() : nullptr) {}

Rig::Rig(std::unique_ptr<Site> source, std::unique_ptr<Site> destination)
    : source_(std::move(source)), destination_(std::move(destination)) {}

std::string Rig::at_destination(const std::string& name) {
  return fmt::format("broker: {}, {}", destination_ ? "far" : "near", destination().place(name));
}

std::string Rig::config(const Route& route) {
  auto settings = and_also(route.settings);
  if (!route.handler.empty()) settings += ", handler: " + route.handler;
  if (route.keyed && !source().is_queue()) settings += ", key: body.key";
  return fmt::format(
      "brokers: {{near: {}{}}}\n"
      "plugins: \"{}\"\n"
      "routes:\n"
      "  r: {{source: {{broker: near, {}{}}}, out: {{main: {{{}{}}}{}}}{}}}\n",
      source_->settings(route.via), destination_ ? ", far: " + destination_->settings(route.via) : "",
      route.plugins, source_->place("in"), and_also(route.source), at_destination("out"),
      and_also(route.slot), and_also(route.more_slots), settings);
}

Daemon& Rig::start(const Route& route, const DaemonOptions& options) {
  return daemons_.emplace_back(config(route), options);
}

const std::vector<Sample>& Rig::outputs_when_drained() {
  if (!eventually([&] { return drained(); })) throw std::runtime_error("some inputs stay unacknowledged");
  return outputs();
}

std::string Rig::logs() const {
  constexpr size_t tail_bytes = 6'000;
  std::string text;
  for (const auto& daemon : daemons_) {
    const auto log = daemon.log();
    text += "a daemon's log ends:\n" + log.substr(log.size() - std::min(log.size(), tail_bytes));
  }
  return text;
}

}  // namespace ackbridge::test
