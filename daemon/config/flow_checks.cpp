#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "config/sections.h"

namespace ackbridge::config {
namespace {

using Address = std::pair<std::string, std::string>;  // A server, and a stream or queue on it.

// An endpoint has a name only if its broker is known.
Address address_of(const KnownBrokers& brokers, const std::string& broker, const std::string& name) {
  return {std::ranges::find(brokers, broker, &KnownBroker::name)->server, name};
}

void check_groups(const std::vector<Route>& routes, const KnownBrokers& brokers, Diagnostics& diagnostics) {
  std::map<std::pair<Address, std::string>, const Route*> readers;
  for (const Route& route : routes) {
    if (route.source.name.empty()) continue;
    const Address source = address_of(brokers, route.broker, route.source.name);
    const auto [first, is_new] = readers.emplace(std::pair(source, route.source.group), &route);
    if (is_new) continue;
    diagnostics.push_back(
        {route.place,
         fmt::format("route `{}` has the same source and group as route `{}` at {}:{}, so each would get "
                     "only some of the messages",
                     route.name, first->second->name, first->second->place.file, first->second->place.line),
         "give each its own `source.group`; for more speed, raise `workers` of one route"});
  }
}

// Follows messages through the routes that forward, with a stack of its own as chains may be long.
void check_loops(const std::vector<Route>& routes, const KnownBrokers& brokers, Diagnostics& diagnostics) {
  struct Hop {
    const Route* route;
    const Slot* slot;
  };
  struct Stop {
    std::vector<Hop> hops;
    size_t followed = 0;
    bool on_path = false;
  };
  std::map<Address, Stop> stops;
  for (const Route& route : routes) {
    if (!route.handler.value.empty() || route.source.name.empty()) continue;
    for (const Slot& slot : route.out) {
      if (slot.destination.name.empty()) continue;
      stops[address_of(brokers, route.broker, route.source.name)].hops.push_back({&route, &slot});
    }
  }

  for (auto& [address, start] : stops) {
    std::vector<Stop*> path = {&start};
    while (!path.empty()) {
      Stop& stop = *path.back();
      stop.on_path = stop.followed < stop.hops.size();
      if (!stop.on_path) {
        path.pop_back();
        continue;
      }
      const Hop hop = stop.hops[stop.followed++];
      const auto next = stops.find(address_of(brokers, hop.slot->broker, hop.slot->destination.name));
      if (next == stops.end()) continue;
      if (!next->second.on_path) {
        path.push_back(&next->second);
        continue;
      }
      const Route& reader = *next->second.hops[next->second.followed - 1].route;
      diagnostics.push_back(
          {hop.slot->place,
           fmt::format("route `{}` forwards to {}, so every message would go round for ever", hop.route->name,
                       &reader == hop.route
                           ? "its own source"
                           : fmt::format("the source of route `{}`, which leads back to it", reader.name)),
           "send this slot elsewhere"});
    }
  }
}

}  // namespace

void check_flow(const std::vector<Route>& routes, const KnownBrokers& brokers, Diagnostics& diagnostics) {
  check_groups(routes, brokers, diagnostics);
  check_loops(routes, brokers, diagnostics);
}

}  // namespace ackbridge::config
