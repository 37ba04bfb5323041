#pragma once

#include <deque>
#include <functional>
#include <string>

#include "support/redis.h"

namespace ackbridge::test {

// A Redis Cluster of primaries alone, with the hash slots dealt out evenly. It serves once constructed.
class RedisCluster {
 public:
  explicit RedisCluster(size_t size = 2);

  std::deque<RedisServer>& nodes() { return nodes_; }
  RedisServer& owner(const std::string& key);
  // Its entry under `brokers:`, which names only the first node.
  [[nodiscard]] std::string settings() const;

  // A command with one key, its first argument. Follows a redirection.
  RedisReply call(const Words& command);
  // Moves the slot of `key` to the next node, a key at a time. `after_step` runs when the move has begun and
  // after each key, and learns whether the keys have all gone over.
  void migrate(const std::string& key, const std::function<void(bool)>& after_step);

 private:
  RedisServer& node_at(long long port);

  std::deque<RedisServer> nodes_;
};

}  // namespace ackbridge::test
