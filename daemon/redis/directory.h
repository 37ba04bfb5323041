#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "redis/connection.h"

namespace ackbridge::redis {

// The sentinels, or a cluster's nodes, as those who know where a primary is. Any thread.
class Directory {
 public:
  Directory(const config::Redis& settings, Tls* tls)
      : settings_(settings), tls_(tls), nodes_(settings.nodes) {}

  // Asks each in turn for the primary of `key`, until `accept` takes the answer: any of them may be down
  // or out of date. `informant` is asked first, if there is one, and is left as the one who was right.
  Status find(std::string_view key, std::unique_ptr<Connection>& informant,
              const std::function<Status(const Address&)>& accept);

 private:
  Result<Address> ask_sentinel(Connection& sentinel) const;
  Result<Address> ask_cluster(Connection& node, std::string_view key);
  void move_to_back(const Address& node);

  const config::Redis& settings_;
  Tls* tls_;
  std::mutex mutex_;
  std::vector<Address> nodes_;
};

}  // namespace ackbridge::redis
