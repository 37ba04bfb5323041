#pragma once

#include <atomic>
#include <mutex>
#include <string>

#include "core/broker.h"
#include "core/log.h"
#include "redis/keys.h"
#include "redis/link.h"
#include "redis/script.h"

namespace ackbridge::redis {

// One name's view of a consumer group: what a source's threads share.
class Group {
 public:
  Group(const std::shared_ptr<Server>& server, const Subscription& of)
      : subscription(of),
        prefix(key_prefix(of.name, of.group)),
        permits(prefix + "permits"),
        ledger(prefix + "ledger"),
        link(server, of.name, Link::Kind::pinned) {}

  // With the keys and arguments that lua/group.lua expects.
  [[nodiscard]] Script script(std::string_view source) const {
    return {source, Command(subscription.name, permits, ledger), Command(subscription.group, name)};
  }

  // The same, and those of lua/lines.lua.
  [[nodiscard]] Script script_with_lines(std::string_view source) const {
    Script call = script(source);
    call.keys.add(prefix + "due", prefix + "lines");
    return call;
  }

  Result<Reply> call(const Command& command, Arena& arena) {
    const std::scoped_lock lock(link_mutex);
    return link.call(command, arena);
  }
  Result<Reply> call(const Script& script, Arena& arena) { return call(script.command(), arena); }

  Status call(const auto& request) {
    Arena arena;
    RETURN_IF_FAILED(call(request, arena));
    return {};
  }

  // `state` is what the entries were when they went.
  void count_vanished(int64_t count, std::string_view state) {
    if (count <= 0) return;
    vanished += count;
    log::warn("route `{}`: {} {} entries of stream `{}` are gone: someone else deleted or trimmed them",
              subscription.route, count, state, subscription.name);
  }

  const Subscription subscription;
  const std::string prefix;
  const std::string permits;  // Changes only when a name comes, leads or goes, so a read can watch it.
  const std::string ledger;   // Leases, destinations and progress.
  std::string name;           // Set before there is a second thread.

  std::mutex link_mutex;
  Link link;  // The reader's and the keeper's. Nothing on it blocks.
  std::atomic<uint64_t> vanished = 0;
};

}  // namespace ackbridge::redis
