#include "config/redis_slots.h"

#include <fmt/format.h>

#include <algorithm>

#include "config/redis_hash.h"

namespace ackbridge::config {
namespace {

bool is_cluster(const std::vector<Broker>& brokers, const std::string& name) {
  const auto broker = std::ranges::find(brokers, name, &Broker::name);
  const Redis* redis = broker == brokers.end() ? nullptr : std::get_if<Redis>(&broker->settings);
  return redis != nullptr && redis->topology == Redis::Topology::cluster;
}

// A name like `stream` in the hash slot of `anchor`.
std::string in_slot_of(const std::string& anchor, const std::string& stream) {
  const std::string tag = hash_tag_for(anchor);
  return fmt::format("{{{}}}:{}", tag,
                     stream.starts_with(tag + ':') ? stream.substr(tag.size() + 1) : stream);
}

}  // namespace

void fit_to_cluster(Route& route, const std::vector<Broker>& brokers, Diagnostics& diagnostics) {
  const auto require_slot = [&](const std::string& anchor, const std::string& stream, const Place& place) {
    if (hash_slot(anchor) == hash_slot(stream)) return;
    diagnostics.push_back(
        {place,
         fmt::format(
             "route `{}` commits to the streams `{}` and `{}` together, but the cluster keeps them in "
             "different hash slots, {} and {}",
             route.name, anchor, stream, hash_slot(anchor), hash_slot(stream)),
         fmt::format(
             "give `{}` the hash tag `{{{}}}`, as in `stream: \"{}\"`; dead letters get it by default",
             stream, hash_tag_for(anchor), in_slot_of(anchor, stream))});
  };

  const std::string& source = route.source.name;
  if (source.empty()) return;
  if (std::string& dead = route.source.dead_letter_stream;
      !dead.empty() && is_cluster(brokers, route.broker)) {
    const bool is_default = dead == fmt::format("{}:dead:{}", source, route.source.group);
    if (is_default && hash_slot(dead) != hash_slot(source)) dead = in_slot_of(source, dead);
    require_slot(source, dead, route.place);
  }

  const Slot* first = nullptr;
  for (const Slot& slot : route.out) {
    if (slot.direct || slot.destination.name.empty() || !is_cluster(brokers, slot.broker)) continue;
    if (first == nullptr) first = &slot;
    require_slot(slot.broker == route.broker ? source : first->destination.name, slot.destination.name,
                 slot.place);
  }
}

}  // namespace ackbridge::config
