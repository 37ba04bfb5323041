#include "redis/transaction.h"

#include <algorithm>

#include "redis/lua.h"

namespace ackbridge::redis {

Transaction::Transaction(const Destinations& destinations, std::string guard_key)
    : guard_key_(std::move(guard_key)) {
  for (const Destination& destination : destinations) {
    const auto known = std::ranges::find(streams_, destination.name, &Stream::key);
    stream_of_slot_.push_back(known - streams_.begin());
    if (known == streams_.end()) streams_.push_back({destination.name});
  }
}

void Transaction::add(const Outbox& outputs) {
  for (size_t index = 0; index < outputs.size(); ++index) {
    ++streams_[order_.emplace_back(stream_of_slot_.at(outputs[index].slot))].count;
  }
  parts_.push_back(outputs.bytes());
}

Status Transaction::commit(Link& link, Script closing) {
  Status sent = send(link, closing);
  for (Stream& stream : streams_) stream.count = 0;
  order_.clear();
  parts_.clear();
  return sent;
}

Status Transaction::send(Link& link, Script& closing) {
  Script opening{lua::guard_open, Command(guard_key_)};
  for (Stream& stream : streams_) {
    if (stream.count == 0) continue;
    if (!stream.is_vetted) RETURN_IF_FAILED(vet_stream(link, stream.key));
    stream.is_vetted = true;
    opening.with(stream.count).keys.add(stream.key);
    closing.keys.add(stream.key);
  }
  const std::string head = Command("MULTI").bytes() + opening.command().bytes();
  const std::string tail = closing.command().bytes() + Command("EXEC").bytes();
  parts_.insert(parts_.begin(), head);
  parts_.emplace_back(tail);

  Arena arena;
  VALUE_OR_RETURN(replies, link.request(parts_, order_.size() + 4, arena));
  // Either way: the opening script's reply, one for each XADD, and the closing script's.
  const bool ran = replies.back().is(Reply::Type::array);
  const auto results = ran ? replies.back().elements() : replies.subspan(1, order_.size() + 2);
  if (ran && results.back().integer() == 1) return {};

  for (size_t index = 0; index < order_.size(); ++index) {
    const Reply result = results[index + 1];
    if (result.is(Reply::Type::error)) return explain_refusal(link, result, streams_[order_[index]].key);
  }
  for (const Reply result : {replies.front(), results.front(), results.back()}) {
    if (result.is(Reply::Type::error)) return link.explain(result);
  }
  return link.explain(replies.back());
}

std::unexpected<Error> explain_refusal(Link& link, Reply error, std::string_view key) {
  if (error.is_error("WRONGTYPE")) {
    if (Status vetted = vet_stream(link, key); !vetted) return std::unexpected(vetted.error());
  }
  return link.explain(error, key);
}

Status vet_stream(Link& link, std::string_view key) {
  Arena arena;
  VALUE_OR_RETURN(reply, link.ask(Script{lua::vet, Command(key)}.command(), arena));
  if (reply.is(Reply::Type::error)) return link.explain(reply, key);
  return {};
}

std::string leading_stream(const Destinations& destinations) {
  std::string first;
  for (const Destination& destination : destinations) {
    if (!destination.name.empty() && (first.empty() || destination.name < first)) first = destination.name;
  }
  return first;
}

}  // namespace ackbridge::redis
