#pragma once

#include <atomic>
#include <mutex>
#include <string>

#include "core/broker.h"
#include "redis/link.h"
#include "redis/script.h"

namespace ackbridge::redis {

// One name's view of a consumer group: what a source's threads share.
class Group {
 public:
  Group(const std::shared_ptr<Server>& server, const Subscription& of, Link::Kind kind);

  ~Group() { report_vanished(); }

  // With the keys and arguments that lua/group.lua expects.
  [[nodiscard]] Script script(std::string_view source) const;
  // The same, and those of lua/lines.lua.
  [[nodiscard]] Script script_with_lines(std::string_view source) const;

  // As lua/group.lua names it.
  [[nodiscard]] std::string consumer(size_t lot) const;

  Result<Reply> call(const Command& command, Arena& arena);
  Result<Reply> call(const Script& script, Arena& arena) { return call(script.command(), arena); }

  Status call(const auto& request) {
    Arena arena;
    RETURN_IF_FAILED(call(request, arena));
    return {};
  }

  Result<Backlog> backlog();
  // The count of vanished entries since the last call, which it also logs.
  uint64_t report_vanished();
  // Runs lua/audit.lua, counts what it found gone, and returns its reply.
  Result<Reply> audit(Arena& arena);

  const Subscription subscription;
  const std::string prefix;
  const std::string permits;  // Changes only when a name comes, leads or goes, so a read can watch it.
  const std::string ledger;   // Leases, destinations and progress.
  const std::string replays;  // Replayed dead letters.
  std::string name;           // Set before there is a second thread.

  std::mutex link_mutex;
  Link link;  // The reader's and the keeper's. Nothing on it blocks.

  // Entries that someone else has removed, until survey() reports them.
  std::atomic<uint64_t> vanished_pending = 0;
  std::atomic<uint64_t> vanished_unread = 0;
};

}  // namespace ackbridge::redis
