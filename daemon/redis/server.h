#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "config/redis.h"
#include "redis/connection.h"

namespace ackbridge::redis {

// What all users of one configured Redis share. Any thread.
class Server {
 public:
  Server(std::string name, config::Redis settings) : name_(std::move(name)), settings_(std::move(settings)) {}

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string address() const;
  Result<std::unique_ptr<Connection>> connect() { return Connection::open(settings_); }

  // The epoch that this process last saw in a group, which outlives a server that loses everything.
  std::string known_epoch(const std::string& group_key);
  void remember_epoch(const std::string& group_key, std::string epoch);

 private:
  std::string name_;
  config::Redis settings_;
  std::mutex mutex_;
  std::map<std::string, std::string> epochs_;
};

}  // namespace ackbridge::redis
