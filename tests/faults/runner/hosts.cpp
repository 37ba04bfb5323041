#include "faults/runner/hosts.h"

namespace ackbridge::faults {

Host::Host(std::string host_kind, test::PostgresServer& postgres_server, const test::DaemonOptions& clerk)
    : kind(std::move(host_kind)) {
  if (kind == "stream") {
    // Redis writes the file before it replies, and a kill leaves what was written.
    redis = std::make_shared<test::RedisServer>(test::Words{"--appendonly", "yes", "--appendfsync", "no"});
    site = test::stream_site(redis);
  } else if (kind == "sentinel") {
    sentinel = std::make_shared<test::SentinelGroup>();
    site = test::stream_site([group = sentinel] { return group->primary().port(); },
                             [group = sentinel](uint16_t) { return group->settings(); });
  } else {
    postgres = &postgres_server;
    site = kind == "queue" ? test::queue_site(postgres_server, clerk)
                           : test::remote_site(kind == "queen" ? "queen" : "auto", postgres_server, clerk);
  }
}

size_t Host::backlog() const {
  if (primary() == nullptr) return site->unacknowledged("in", "r");
  const auto groups = test::RedisClient(primary()->port()).try_call({"XINFO", "GROUPS", "in"}).items;
  return groups.empty() ? 0 : groups[0].field("lag").integer + groups[0].field("pending").integer;
}

long long used_memory(test::RedisServer& redis) {
  const auto info = redis.call({"INFO", "memory"}).text;
  return std::stoll(info.substr(info.find("used_memory:") + sizeof "used_memory"));
}

}  // namespace ackbridge::faults
