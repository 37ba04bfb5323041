#pragma once

#include <array>
#include <atomic>
#include <string>

#include "support/redis.h"

namespace ackbridge::test {

// A primary, its replica and one Sentinel, which calls them `main` and fails over only when told to.
class SentinelGroup {
 public:
  SentinelGroup();

  RedisServer& primary() { return nodes_.at(primary_); }
  RedisServer& replica() { return nodes_.at(1 - primary_); }
  // Its entry under `brokers:`.
  [[nodiscard]] const std::string& settings() const { return settings_; }

  // Returns when the replica has all that was written so far.
  void await_replica();
  // The replica gets nothing more until the next failover, which therefore forgets what follows.
  void cut_off_replica();
  // Kills the primary, has the replica promoted, and brings the old primary back as its replica.
  void fail_over();

 private:
  void attach_replica();

  std::array<RedisServer, 2> nodes_;
  std::atomic<size_t> primary_ = 0;
  RedisServer sentinel_{Words{"--sentinel"}};
  std::string settings_;
};

// Has `sentinel` watch the server on `port` as `main`. Returns the entry under `brokers:`.
std::string watch_primary(RedisServer& sentinel, uint16_t port);

}  // namespace ackbridge::test
