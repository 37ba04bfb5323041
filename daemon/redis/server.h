#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "config/redis.h"
#include "redis/connection.h"
#include "redis/directory.h"

namespace ackbridge::redis {

// What all users of one configured Redis share, be it one process, a set under Sentinel or a cluster.
// Any thread.
class Server {
 public:
  Server(std::string name, config::Redis settings);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string address() const;
  [[nodiscard]] bool is_cluster() const { return settings_.topology == config::Redis::Topology::cluster; }

  // These succeed only with a primary that we can work with.
  Result<std::unique_ptr<Connection>> connect(std::string_view key);
  Result<std::unique_ptr<Connection>> connect_to(const Address& address);

  // A primary that Sentinel has replaced takes writes until it is told, and then throws them away.
  // `sentinel` is a connection for the caller to keep between calls.
  void consult_sentinels(std::unique_ptr<Connection>& sentinel);
  [[nodiscard]] bool is_replaced(const Address& address);

  // How many replicas must confirm a write. `info` is that server's INFO, with its part on replication.
  Result<int> replicas_required(const Address& address, std::string_view info);
  // Whether it has had a replica, or has been one.
  [[nodiscard]] bool expects_replica(const Address& address);

  // The epoch that this process last saw in a group, which outlives a server that loses everything.
  std::string known_epoch(const std::string& group_key);
  void remember_epoch(const std::string& group_key, std::string epoch);

 private:
  Status check(std::string_view info) const;

  std::string name_;
  config::Redis settings_;
  std::unique_ptr<Tls> tls_;
  Directory directory_;

  std::mutex mutex_;
  std::optional<Address> primary_;  // As Sentinel last named it.
  // Those that expect a replica, with the replication id under which each last showed one, if ever.
  std::map<Address, std::string> replicated_;
  std::map<std::string, std::string> epochs_;
};

}  // namespace ackbridge::redis
