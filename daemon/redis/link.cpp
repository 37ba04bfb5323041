#include "redis/link.h"

#include <algorithm>
#include <thread>

#include "core/json_text.h"

namespace ackbridge::redis {
namespace {

constexpr Millis replica_wait{3000};
constexpr Millis replica_check_interval{1000};

}  // namespace

bool is_redirection(Reply reply) {
  return reply.is_error("MOVED") || reply.is_error("ASK") || reply.is_error("TRYAGAIN");
}

Status Link::connect() {
  const bool is_pinned = kind_ == Kind::pinned;
  used_ = &home_;
  if (home_ && server_->is_replaced(home_->address())) {
    if (is_pinned) return explain({Fault::outage, "Sentinel has named another primary"});
  } else if (home_ && (is_pinned || !home_->is_readable())) {
    return {};
  }
  if (is_pinned && has_connected_) return explain({Fault::outage, "the connection broke"});
  home_.reset();
  auto connection = server_->connect(key_);
  if (!connection) return explain(connection.error());
  home_ = std::move(*connection);
  has_connected_ = true;
  return {};
}

Result<std::span<const Reply>> Link::request(std::span<const std::string_view> parts, size_t count,
                                             Arena& arena) {
  RETURN_IF_FAILED(connect());
  const auto deadline = Clock::now() + silence_max;
  for (Millis pause{0};; pause = std::min(pause + Millis(1), Millis(50))) {
    VALUE_OR_RETURN(replies, converse(parts, count, arena));
    // A redirection of any command of a transaction keeps it all from running.
    if (!server_->is_cluster() || !replies.back().is(Reply::Type::error)) return replies;
    const auto redirection = std::ranges::find_if(replies, is_redirection);
    if (redirection == replies.end()) return replies;
    if (Clock::now() > deadline) {
      return explain({Fault::outage, "its hash slot is still moving between nodes"}, key_);
    }
    std::this_thread::sleep_for(pause);
    RETURN_IF_FAILED(follow(*redirection));
  }
}

Status Link::follow(Reply redirection) {
  if (redirection.is_error("TRYAGAIN")) return connect();
  const std::string_view text = redirection.text();
  const size_t host_at = text.rfind(' ') + 1;
  const size_t colon = text.rfind(':');
  Address target{std::string(text.substr(host_at, colon - host_at)),
                 static_cast<uint16_t>(to_number(text.substr(colon + 1)))};
  if (target.host.empty()) target.host = (*used_)->address().host;

  const bool is_move = redirection.is_error("MOVED");
  // An importer sends a command back if it came too early.
  if (is_move && used_ == &importer_) return connect();
  // It may be a failover, which forgets things.
  if (is_move && kind_ == Kind::pinned) {
    return explain({Fault::outage, fmt::format("it has moved to {}", to_text(target))}, key_);
  }
  used_ = is_move ? &home_ : &importer_;
  if (*used_ && (*used_)->address() == target && !(*used_)->is_readable()) return {};
  used_->reset();
  auto connection = server_->connect_to(target);
  if (!connection) return explain(connection.error());
  *used_ = std::move(*connection);
  return {};
}

Result<std::span<const Reply>> Link::exchange(std::string_view commands, size_t count, Arena& arena) {
  RETURN_IF_FAILED(connect());
  return converse({&commands, 1}, count, arena);
}

Result<std::span<const Reply>> Link::converse(std::span<const std::string_view> parts, size_t count,
                                              Arena& arena) {
  Connection& connection = **used_;
  const std::span replies = arena.make<Reply>(count);
  const auto conversed = [&]() -> Status {
    if (used_ == &importer_) RETURN_IF_FAILED(connection.call(Command("ASKING"), arena));
    RETURN_IF_FAILED(connection.send(parts));
    for (Reply& reply : replies) {
      VALUE_OR_RETURN(received, connection.receive(arena));
      reply = received;
    }
    return {};
  }();
  if (conversed) return replies;
  used_->reset();
  return explain(conversed.error());
}

Result<Reply> Link::ask(const Command& command, Arena& arena) {
  const std::string bytes = command.bytes();
  const std::string_view part = bytes;
  VALUE_OR_RETURN(replies, request({&part, 1}, 1, arena));
  return replies[0];
}

Result<Reply> Link::call(const Command& command, Arena& arena) {
  VALUE_OR_RETURN(reply, ask(command, arena));
  if (reply.is(Reply::Type::error)) return explain(reply, key_);
  return reply;
}

Status Link::call(const Command& command) {
  Arena arena;
  RETURN_IF_FAILED(call(command, arena));
  return {};
}

Result<Reply> Link::call_used(const Command& command, Arena& arena) {
  auto reply = (*used_)->call(command, arena);
  if (reply) return reply;
  used_->reset();
  return explain(reply.error());
}

Result<int> Link::replicas_required() {
  Connection& connection = **used_;
  // The first write after a replica has come back must wait for it.
  const bool may_rise = connection.replicas_required == 0 && server_->expects_replica(connection.address());
  if (may_rise || Clock::now() >= connection.replicas_checked + replica_check_interval) {
    Arena arena;
    VALUE_OR_RETURN(info, call_used(Command("INFO", "replication"), arena));
    const auto required = server_->replicas_required(connection.address(), info.text());
    if (!required) {
      used_->reset();
      return explain(required.error());
    }
    connection.replicas_required = *required;
    connection.replicas_checked = Clock::now();
  }
  return connection.replicas_required;
}

Status Link::confirm() {
  VALUE_OR_RETURN(required, replicas_required());
  if (required == 0) return {};
  Arena arena;
  VALUE_OR_RETURN(confirmed, call_used(Command("WAIT", required, replica_wait.count()), arena));
  if (confirmed.integer() >= required) return {};
  return explain(
      {Fault::outage, fmt::format("{} of {} replicas confirmed a write, so a failover could lose it; bring "
                                  "the replica back, or lower the broker's `min_replicas`",
                                  confirmed.integer(), required)});
}

std::unexpected<Error> Link::explain(const Error& error, std::string_view key) const {
  return fail(error.fault, "broker `{}` ({}): {}{}", server_->name(), server_->address(),
              key.empty() ? "" : fmt::format("key `{}`: ", printable(key)), error.message);
}

std::unexpected<Error> Link::explain(Reply error, std::string_view key) const {
  std::string_view text = error.text();
  text = text.substr(0, text.find(" script: "));
  // Redis 6 puts words of its own before the code of an error in a script.
  if (text.contains("NOGROUP ")) return explain({Fault::fenced, "the stream or its group was deleted"}, key);
  if (error.is_error("FENCED")) return explain({Fault::fenced, std::string(text.substr(7))}, key);
  if (text.starts_with("ERR Error running")) text = error.text();
  return explain({Fault::outage, printable(text, 400)}, key);
}

}  // namespace ackbridge::redis
