#include "redis/group.h"

#include "core/log.h"
#include "redis/keys.h"
#include "redis/lua.h"

namespace ackbridge::redis {

Group::Group(const std::shared_ptr<Server>& server, const Subscription& of, Link::Kind kind)
    : subscription(of),
      prefix(key_prefix(of.name, of.group)),
      permits(prefix + "permits"),
      ledger(prefix + "ledger"),
      replays(prefix + "replays"),
      link(server, of.name, kind) {}

Script Group::script(std::string_view source) const {
  return {source, Command(subscription.name, permits, ledger, replays), Command(subscription.group, name)};
}

Script Group::script_with_lines(std::string_view source) const {
  Script call = script(source);
  call.keys.add(prefix + "due", prefix + "lines");
  return call;
}

std::string Group::consumer(size_t lot) const {
  return lot == 0 ? "ackbridge:" + name : fmt::format("ackbridge-lot{}:{}", lot, name);
}

Result<Reply> Group::call(const Command& command, Arena& arena) {
  const std::scoped_lock lock(link_mutex);
  return link.call(command, arena);
}

Result<Reply> Group::audit(Arena& arena) {
  VALUE_OR_RETURN(reply, call(script(lua::audit), arena));
  vanished_unread += reply[1].integer();
  return reply;
}

Result<Backlog> Group::backlog() {
  Arena arena;
  VALUE_OR_RETURN(reply, call(script(lua::backlog), arena));
  Backlog backlog{.pending = static_cast<uint64_t>(reply[1].integer()),
                  .oldest_pending = Millis(reply[2].integer()),
                  .paused = reply[3].integer() == 1};
  if (reply[0].is(Reply::Type::integer)) backlog.lag = reply[0].integer();
  // A dead-letter stream that is unusable stops the route only when there is a dead letter.
  const std::scoped_lock lock(link_mutex);
  VALUE_OR_RETURN(length, link.ask(Command("XLEN", subscription.dead_letter_stream), arena));
  backlog.dead_letters = length.integer();
  return backlog;
}

uint64_t Group::report_vanished() {
  const uint64_t pending = vanished_pending.exchange(0);
  const uint64_t unread = vanished_unread.exchange(0);
  if (pending + unread > 0) {
    log::warn(
        "route `{}`: entries of stream `{}` vanished, {} unread and {} pending: someone else deleted or "
        "trimmed them",
        subscription.route, subscription.name, unread, pending);
  }
  return pending + unread;
}

}  // namespace ackbridge::redis
