#include "redis/directory.h"

#include <algorithm>
#include <set>

#include "config/redis_hash.h"

namespace ackbridge::redis {

Status Directory::find(std::string_view key, std::unique_ptr<Connection>& informant,
                       const std::function<Status(const Address&)>& accept) {
  const bool is_sentinel = settings_.topology == config::Redis::Topology::sentinel;
  const Login login = is_sentinel ? Login{settings_.sentinel_user, settings_.sentinel_password}
                                  : Login{settings_.user, settings_.password};
  std::vector<Address> nodes;
  {
    const std::scoped_lock lock(mutex_);
    nodes = nodes_;
  }
  if (informant) nodes.insert(nodes.begin(), informant->address());

  std::set<Address> refused;
  std::string problem;
  for (const Address& node : nodes) {
    if (refused.contains(node)) continue;
    const auto primary = [&]() -> Result<Address> {
      if (!informant) {
        VALUE_OR_RETURN(connection, Connection::open(node, login, tls_));
        informant = std::move(connection);
      }
      return is_sentinel ? ask_sentinel(*informant) : ask_cluster(*informant, key);
    }();
    if (!primary) {
      move_to_back(node);
      // What is wrong with the primary says more.
      if (refused.empty())
        problem = fmt::format("{} {}: {}", is_sentinel ? "sentinel" : "node", to_text(node),
                              primary.error().message);
    } else if (refused.insert(*primary).second) {
      const Status accepted = accept(*primary);
      if (accepted) return {};
      problem = fmt::format("primary {}: {}", to_text(*primary), accepted.error().message);
    }
    informant.reset();
  }
  return fail(Fault::outage, "{}", problem);
}

Result<Address> Directory::ask_sentinel(Connection& sentinel) const {
  Arena arena;
  VALUE_OR_RETURN(reply,
                  sentinel.call(Command("SENTINEL", "GET-MASTER-ADDR-BY-NAME", settings_.master), arena));
  if (reply.elements().empty()) return fail(Fault::outage, "it knows no master `{}`", settings_.master);
  return Address{std::string(reply[0].text()), static_cast<uint16_t>(to_number(reply[1].text()))};
}

Result<Address> Directory::ask_cluster(Connection& node, std::string_view key) {
  Arena arena;
  VALUE_OR_RETURN(ranges, node.call(Command("CLUSTER", "SLOTS"), arena));
  const auto address_of = [&](Reply member) {
    const std::string_view host = member[0].text();
    return Address{host.empty() ? node.address().host : std::string(host),
                   static_cast<uint16_t>(member[1].integer())};
  };
  const int64_t slot = config::hash_slot(key);
  Result<Address> owner = fail(Fault::outage, "no node serves the hash slot {}", slot);
  std::set<Address> members(settings_.nodes.begin(), settings_.nodes.end());
  for (const Reply range : ranges.elements()) {
    if (range[0].integer() <= slot && slot <= range[1].integer()) owner = address_of(range[2]);
    for (size_t at = 2; at < range.elements().size(); ++at) members.insert(address_of(range[at]));
  }

  // The configured nodes may all leave the cluster one day.
  const std::scoped_lock lock(mutex_);
  if (owner) std::erase_if(nodes_, [&](const Address& known) { return members.erase(known) == 0; });
  if (owner) nodes_.insert(nodes_.end(), members.begin(), members.end());
  return owner;
}

void Directory::move_to_back(const Address& node) {
  const std::scoped_lock lock(mutex_);
  std::ranges::stable_partition(nodes_, [&](const Address& other) { return other != node; });
}

}  // namespace ackbridge::redis
