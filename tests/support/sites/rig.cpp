#include "support/sites/rig.h"

#include <fmt/format.h>

#include <stdexcept>

namespace ackbridge::test {
namespace {

std::unique_ptr<Site> stream() { return stream_site(); }
std::unique_ptr<Site> queue() { return queue_site(); }
std::unique_ptr<Site> remote() { return remote_site(); }

std::string and_also(const std::string& members) { return members.empty() ? "" : ", " + members; }

std::string slot_at(const std::string& name, const Site& source, const Site& destination) {
  return fmt::format("broker: {}, {}", &source == &destination ? "near" : "far", destination.place(name));
}

}  // namespace

std::vector<SiteKind> site_kinds() { return {{"stream", stream}, {"queue", queue}, {"remote", remote}}; }

std::vector<Direction> directions() {
  return {
      {"stream-stream", stream, {}},           {"stream-queue", stream, queue},
      {"queue-stream", queue, stream},         {"queue-queue", queue, {}},
      {"stream-other-stream", stream, stream}, {"stream-remote", stream, remote},
      {"remote-stream", remote, stream},       {"remote-remote", remote, {}},
  };
}

std::string config_of(const Route& route, const Site& source, const Site& destination) {
  auto settings = and_also(route.settings);
  if (!route.handler.empty()) settings += ", handler: " + route.handler;
  if (route.keyed && !source.is_queue()) settings += ", key: body.key";
  return fmt::format(
      "brokers: {{near: {}{}}}\n"
      "plugins: \"{}\"\n"
      "routes:\n"
      "  r: {{source: {{broker: near, {}{}}}, out: {{main: {{{}{}}}{}}}{}}}\n",
      source.settings(route.via), &source == &destination ? "" : ", far: " + destination.settings(route.via),
      route.plugins, source.place("in"), and_also(route.source), slot_at(route.out, source, destination),
      and_also(route.slot), and_also(route.more_slots), settings);
}

Rig::Rig(const Direction& direction)
    : Rig(direction.source(), direction.destination ? direction.destination() : nullptr) {}

Rig::Rig(std::unique_ptr<Site> source, std::unique_ptr<Site> destination)
    : source_(std::move(source)), destination_(std::move(destination)) {}

std::string Rig::at_destination(const std::string& name) { return slot_at(name, source(), destination()); }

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
