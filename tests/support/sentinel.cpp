#include "support/sentinel.h"

#include <fmt/format.h>

#include <stdexcept>

namespace ackbridge::test {
namespace {

RedisServer node() { return RedisServer(Words{"--repl-diskless-sync-delay", "0"}); }

template <class Condition>
void await(const char* what, const Condition& condition) {
  if (!eventually(condition)) throw std::runtime_error(fmt::format("gave up waiting for {}", what));
}

}  // namespace

std::string watch_primary(RedisServer& sentinel, uint16_t port) {
  sentinel.client().try_call({"SENTINEL", "REMOVE", "main"});
  sentinel.call({"SENTINEL", "MONITOR", "main", "127.0.0.1", std::to_string(port), "1"});
  sentinel.call({"SENTINEL", "SET", "main", "down-after-milliseconds", "600000"});
  return fmt::format(R"({{sentinel: {{master: main, nodes: ["127.0.0.1:{}"]}}}})", sentinel.port());
}

SentinelGroup::SentinelGroup() : nodes_{node(), node()} {
  attach_replica();
  settings_ = watch_primary(sentinel_, primary().port());
}

void SentinelGroup::attach_replica() {
  replica().call({"REPLICAOF", "127.0.0.1", std::to_string(primary().port())});
  await_replica();
}

void SentinelGroup::await_replica() {
  // WAIT covers only what its own connection wrote, and all before that.
  await("the replica", [&] {
    primary().call({"INCR", "replicated"});
    return primary().call({"WAIT", "1", "200"}).integer == 1;
  });
}

void SentinelGroup::cut_off_replica() {
  replica().process().signal(SIGSTOP);
  primary().call({"CLIENT", "KILL", "TYPE", "replica"});
}

void SentinelGroup::fail_over() {
  await("Sentinel to know the replica",
        [&] { return !sentinel_.call({"SENTINEL", "REPLICAS", "main"}).items.empty(); });
  primary().kill();
  replica().process().signal(SIGCONT);
  await("a failover",
        [&] { return sentinel_.client().try_call({"SENTINEL", "FAILOVER", "main"}).text == "OK"; });
  await("the promotion", [&] {
    return sentinel_.call({"SENTINEL", "MASTER", "main"}).field("port").text ==
           std::to_string(replica().port());
  });
  primary_ = 1 - primary_;
  replica().start();
  attach_replica();
}

}  // namespace ackbridge::test
