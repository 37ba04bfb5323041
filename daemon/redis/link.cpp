#include "redis/link.h"

#include "core/json_text.h"

namespace ackbridge::redis {

Status Link::connect() {
  if (connection_ && (kind_ == Kind::pinned || !connection_->is_readable())) return {};
  if (kind_ == Kind::pinned && has_connected_) return explain({Fault::outage, "the connection broke"});
  auto connection = server_->connect();
  if (!connection) return explain(connection.error());
  connection_ = std::move(*connection);
  has_connected_ = true;
  return {};
}

Result<std::span<const Reply>> Link::exchange(std::span<const std::string_view> parts, size_t count,
                                              Arena& arena) {
  RETURN_IF_FAILED(connect());
  const std::span replies = arena.make<Reply>(count);
  const auto exchanged = [&]() -> Status {
    RETURN_IF_FAILED(connection_->send(parts));
    for (Reply& reply : replies) {
      VALUE_OR_RETURN(received, connection_->receive(arena));
      reply = received;
    }
    return {};
  }();
  if (exchanged) return replies;
  connection_.reset();
  return explain(exchanged.error());
}

Result<Reply> Link::ask(const Command& command, Arena& arena) {
  const std::string bytes = command.bytes();
  const std::string_view part = bytes;
  VALUE_OR_RETURN(replies, exchange({&part, 1}, 1, arena));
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
