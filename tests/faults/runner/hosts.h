// The brokers of a round, with the means to break them.
#pragma once

#include <memory>
#include <string>

#include "support/sentinel.h"
#include "support/sites/site.h"

namespace ackbridge::faults {

struct Host {
  // `kind` is stream, sentinel, queue, or a queue over HTTP: remote, or queen for Queen MQ's protocol.
  Host(std::string kind, test::PostgresServer& postgres_server, const test::DaemonOptions& clerk);

  // The server that holds its streams, or null.
  [[nodiscard]] test::RedisServer* primary() const { return sentinel ? &sentinel->primary() : redis.get(); }
  // Roughly how many inputs the route has yet to acknowledge.
  [[nodiscard]] size_t backlog() const;

  std::string kind;
  std::shared_ptr<test::RedisServer> redis;
  std::shared_ptr<test::SentinelGroup> sentinel;
  test::PostgresServer* postgres = nullptr;
  std::unique_ptr<test::Site> site;
};

long long used_memory(test::RedisServer& redis);

}  // namespace ackbridge::faults
