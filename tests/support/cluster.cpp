#include "support/cluster.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "support/ports.h"

namespace ackbridge::test {

RedisCluster::RedisCluster(size_t size) {
  constexpr size_t slots = 16384;
  for (size_t index = 0; index < size; ++index) {
    Words arguments{"--cluster-enabled", "yes"};
    Words bus;
    if (!is_redis_6()) {
      bus = {std::to_string(free_port())};
      arguments.insert(arguments.end(), {"--cluster-port", bus[0]});
    }
    RedisServer& node = nodes_.emplace_back(arguments);
    Words claim{"CLUSTER", "ADDSLOTS"};
    for (size_t slot = index * slots / size; slot < (index + 1) * slots / size; ++slot) {
      claim.push_back(std::to_string(slot));
    }
    node.call(claim);
    node.call({"CLUSTER", "SET-CONFIG-EPOCH", std::to_string(index + 1)});
    Words meet{"CLUSTER", "MEET", "127.0.0.1", std::to_string(node.port())};
    meet.insert(meet.end(), bus.begin(), bus.end());
    if (index > 0) nodes_.front().call(meet);
  }
  const auto serves = [](RedisServer& node) {
    return node.call({"CLUSTER", "INFO"}).text.contains("cluster_state:ok");
  };
  if (!eventually([&] { return std::ranges::all_of(nodes_, serves); })) {
    throw std::runtime_error("the cluster did not form");
  }
}

RedisServer& RedisCluster::node_at(long long port) {
  return *std::ranges::find(nodes_, port, &RedisServer::port);
}

RedisServer& RedisCluster::owner(const std::string& key) {
  const long long slot = nodes_.front().call({"CLUSTER", "KEYSLOT", key}).integer;
  for (const RedisReply& range : nodes_.front().call({"CLUSTER", "SLOTS"}).items) {
    if (range[0].integer <= slot && slot <= range[1].integer) return node_at(range[2][1].integer);
  }
  throw std::runtime_error("no node serves " + key);
}

std::string RedisCluster::settings() const {
  return fmt::format(R"({{cluster: {{nodes: ["127.0.0.1:{}"]}}}})", nodes_.front().port());
}

RedisReply RedisCluster::call(const Words& command) {
  RedisReply reply = owner(command.at(1)).client().try_call(command);
  if (reply.kind != RedisReply::Kind::error) return reply;
  if (!reply.text.starts_with("ASK ")) throw std::runtime_error(reply.text);
  RedisServer& importer = node_at(std::stoi(reply.text.substr(reply.text.rfind(':') + 1)));
  return importer.client().pipeline({{"ASKING"}, command}).back();
}

void RedisCluster::migrate(const std::string& key, const std::function<void(bool)>& after_step) {
  RedisServer& from = owner(key);
  const auto next = std::ranges::find(nodes_, from.port(), &RedisServer::port) + 1;
  RedisServer& to = next == nodes_.end() ? nodes_.front() : *next;
  const std::string slot = std::to_string(from.call({"CLUSTER", "KEYSLOT", key}).integer);
  const std::string to_id = to.call({"CLUSTER", "MYID"}).text;
  to.call({"CLUSTER", "SETSLOT", slot, "IMPORTING", from.call({"CLUSTER", "MYID"}).text});
  from.call({"CLUSTER", "SETSLOT", slot, "MIGRATING", to_id});
  while (true) {
    const auto left = from.call({"CLUSTER", "GETKEYSINSLOT", slot, "1"}).items;
    after_step(left.empty());
    if (left.empty()) break;
    from.call({"MIGRATE", "127.0.0.1", std::to_string(to.port()), left[0].text, "0", "60000"});
  }
  to.call({"CLUSTER", "SETSLOT", slot, "NODE", to_id});
  for (RedisServer& node : nodes_) node.call({"CLUSTER", "SETSLOT", slot, "NODE", to_id});
}

}  // namespace ackbridge::test
