#include "redis/reader.h"

#include <poll.h>

#include <algorithm>
#include <array>
#include <thread>

#include "redis/entry.h"
#include "redis/lua.h"

namespace ackbridge::redis {
namespace {

// Keeps each script short, and below what Lua can unpack.
constexpr size_t read_count_max = 4000;
// For fewer entries, making a consumer and deleting it costs more than it saves.
constexpr size_t lot_size_min = 16;
constexpr Millis block_time{1000};

}  // namespace

Reader::Reader(const std::shared_ptr<Server>& server, Group& group, Lines& lines, Lots& lots)
    : group_(group),
      lines_(lines),
      lots_(lots),
      decoder_(group.subscription),
      waiting_(server, group.subscription.name, Link::Kind::pinned) {}

Result<std::unique_ptr<Batch>> Reader::read(size_t count_max, size_t bytes_max, Millis wait) {
  const auto deadline = Clock::now() + wait;
  while (true) {
    auto batch = std::make_unique<Batch>();
    VALUE_OR_RETURN(found, read_any(*batch, std::clamp<size_t>(count_max, 1, read_count_max), bytes_max));
    if (!batch->inputs.empty() || Clock::now() >= deadline) return batch;
    if (found) continue;
    VALUE_OR_RETURN(woken, await(deadline));
    if (!woken) return batch;
  }
}

Result<bool> Reader::read_any(Batch& batch, size_t count_max, size_t bytes_max) {
  // An adopted entry can be older than the line of its key, so lines wait for them all.
  if (has_adopted_) {
    VALUE_OR_RETURN(found, read_adopted(batch, count_max, bytes_max));
    if (found) return true;
    has_adopted_ = false;
  }
  // Retries and new entries take turns, so that neither starves.
  if (std::exchange(new_goes_first_, false)) {
    VALUE_OR_RETURN(found, read_new(batch, count_max));
    if (found) return true;
  }
  if (Clock::now() >= lines_.next_look()) {
    VALUE_OR_RETURN(found, read_due(batch, count_max, bytes_max));
    if (found) return new_goes_first_ = true;
  }
  return read_new(batch, count_max);
}

Result<bool> Reader::read_adopted(Batch& batch, size_t count_max, size_t bytes_max) {
  VALUE_OR_RETURN(reply,
                  group_.call(group_.script(lua::read_adopted).with(count_max, bytes_max), batch.arena));
  group_.vanished_pending += reply[1].integer();
  fill(batch, reply[0]);
  RETURN_IF_FAILED(park(batch));
  return !reply[0].elements().empty() || reply[1].integer() > 0;
}

Result<bool> Reader::read_due(Batch& batch, size_t count_max, size_t bytes_max) {
  Arena arena;
  lines_.start_look();
  VALUE_OR_RETURN(
      found,
      group_.call(group_.script_with_lines(lua::find_due).with(count_max + lines_.key_count()), arena));
  std::vector<std::string_view> tags;
  for (const Reply tag : found[0].elements()) tags.push_back(tag.text());
  const Millis coming(found[1].integer());
  tags = lines_.finish_look(std::move(tags), coming.count() < 0 ? std::nullopt : std::optional(coming));
  if (tags.empty()) return found[2].integer() > 0 ? read_replays(batch, count_max) : false;

  Script script = group_.script_with_lines(lua::read_due).with(count_max, bytes_max);
  for (const std::string_view tag : std::span(tags).first(std::min(tags.size(), count_max))) script.with(tag);
  VALUE_OR_RETURN(reply, group_.call(script, batch.arena));
  group_.vanished_pending += reply[1].integer();
  fill(batch, reply[0]);
  std::ranges::sort(batch.inputs, {}, &Input::position);
  return true;
}

// A replay has long lost its place among its key's entries, so it is not parked.
Result<bool> Reader::read_replays(Batch& batch, size_t count_max) {
  VALUE_OR_RETURN(streams, group_.call(group_.script(lua::read_new).with(count_max, 1, 0), batch.arena));
  fill(batch, streams[0][1]);
  if (!batch.inputs.empty()) lines_.look_soon();
  return !batch.inputs.empty();
}

Result<bool> Reader::read_new(Batch& batch, size_t count_max) {
  const size_t lot = uses_lots_ && last_new_count_ >= lot_size_min ? lots_.find_free() : 0;
  VALUE_OR_RETURN(streams, take_new(count_max, lot, batch.arena));
  const Reply entries = streams[0][1];
  last_new_count_ = entries.elements().size();
  if (entries.elements().empty()) return false;
  newest_id_ = entries.elements().back()[0].text();
  fill(batch, entries);
  RETURN_IF_FAILED(park(batch));
  if (lot != 0) lots_.fill(lot, batch.inputs);
  return true;
}

// Each read ends by watching the permits for the next, so the check costs no round trip. The script is
// slower, because payloads pass through Lua, but works after the permits changed, on a full server
// and while a cluster moves the slot.
Result<Reply> Reader::take_new(size_t count_max, size_t lot, Arena& arena) {
  const Subscription& subscription = group_.subscription;
  const bool was_watching = is_watching_;
  std::string request;
  if (was_watching) {
    for (const Command& command : {Command("MULTI"), group_.script(lua::audit).command(),
                                   Command("XREADGROUP", "GROUP", subscription.group, group_.consumer(lot),
                                           "COUNT", count_max, "STREAMS", subscription.name, ">"),
                                   Command("EXEC")}) {
      request += command.bytes();
    }
  }
  request += Command("WATCH", group_.permits).bytes();
  request += Command("HEXISTS", group_.permits, "permit:" + group_.name).bytes();

  std::unique_lock lock(group_.link_mutex);
  VALUE_OR_RETURN(replies, group_.link.exchange(request, was_watching ? 6 : 2, arena));
  lock.unlock();
  is_watching_ = replies[replies.size() - 2].is(Reply::Type::text) && replies.back().integer() == 1;
  if (was_watching) {
    // Without MULTI the read ran by itself, and its entries must not be skipped.
    if (replies[0].is(Reply::Type::error)) return group_.link.explain(replies[0]);
    const Reply results = replies[3];
    group_.vanished_unread += results[0][1].integer();
    if (results[1].is(Reply::Type::error)) return group_.link.explain(results[1], subscription.name);
    if (results.is(Reply::Type::array)) return results[1];
  }
  RETURN_IF_FAILED(group_.audit(arena));
  return group_.call(group_.script(lua::read_new).with(count_max, 0, lot), arena);
}

void Reader::fill(Batch& batch, Reply entries) {
  const auto& key_of = group_.subscription.key_of;
  batch.inputs.reserve(entries.elements().size());
  for (const Reply entry : entries.elements()) {
    Input& input = batch.inputs.emplace_back();
    input.id = entry[0].text();
    input.position = position_of(input.id);
    auto fields = fields_of(entry, batch.arena);
    size_t bytes = sizeof(Input) + (2 * fields.size() + 3) * sizeof(Reply) + fields.size_bytes();
    for (const Field& field : fields) bytes += field.name.size() + field.value.size();
    if (is_replay(input.position)) {
      const DeadEntry dead = split_dead_letter(fields);
      fields = dead.original;
      if (!dead.id.empty()) input.id = dead.id;
    }
    input.failures = entry[2].integer();
    input.message.entry = fields;
    if (const auto made = decoder_.decode(input.message, batch.arena); !made) {
      input.fault = batch.arena.copy(made.error().message);
    } else {
      bytes += *made;
    }
    if (key_of && input.fault.empty()) {
      if (const auto key = key_of(input.message, batch.arena)) {
        input.key = *key;
      } else {
        input.fault = batch.arena.copy(key.error().message);
      }
    }
    batch.bytes += bytes;
  }
  if (key_of) lines_.attach(batch.inputs);
}

// After the inputs have their Lines: a retry that is settled meanwhile then either halts them or is seen
// here.
Status Reader::park(Batch& batch) {
  if (!group_.subscription.key_of || batch.inputs.empty() || !lines_.may_wait()) return {};
  Script script = group_.script_with_lines(lua::park).with(batch.inputs.size());
  for (const Input& input : batch.inputs) script.with(Lines::tag_of(input));
  for (const Input& input : batch.inputs) script.with(id_of(input.position), input.failures);
  Arena arena;
  VALUE_OR_RETURN(parked, group_.call(script, arena));
  for (const Reply index : parked.elements()) {
    Input& input = batch.inputs.at(index.integer());
    lines_.detach(input);
    input.id = {};
  }
  std::erase_if(batch.inputs, [](const Input& input) { return input.id.empty(); });
  return {};
}

Result<bool> Reader::await(Clock::time_point deadline) {
  while (true) {
    if (!waiting_since_) RETURN_IF_FAILED(start_waiting());
    const auto now = Clock::now();
    const auto look = lines_.next_look();
    if (now >= look) return true;
    if (now >= deadline) return false;

    std::array<pollfd, 2> events{{{waiting_.connection().socket(), POLLIN}, {lines_.alarm(), POLLIN}}};
    poll(events.data(), events.size(),
         static_cast<int>(std::chrono::ceil<Millis>(std::min(deadline, look) - now).count()));
    if (events[1].revents != 0) lines_.reset_alarm();
    if (events[0].revents != 0) return finish_waiting().transform([] { return true; });
    if (now - *waiting_since_ > block_time + silence_max) {
      return waiting_.explain({Fault::outage, "no answer to a blocking read"});
    }
  }
}

Status Reader::start_waiting() {
  std::string after = std::exchange(newest_id_, {});
  if (after.empty()) {
    Arena arena;
    VALUE_OR_RETURN(position, group_.audit(arena));
    after = position[0].text();
  }
  const Command command("XREAD", "COUNT", 1, "BLOCK", block_time.count(), "STREAMS", group_.subscription.name,
                        after);
  if (const Status sent = waiting_.connection().send(command); !sent) return waiting_.explain(sent.error());
  waiting_since_ = Clock::now();
  return {};
}

Status Reader::finish_waiting() {
  Arena arena;
  const auto reply = waiting_.connection().receive(arena);
  if (!reply) return waiting_.explain(reply.error());
  if (is_redirection(*reply)) {
    // The next read follows it; until the move is over, waiting is polling.
    std::this_thread::sleep_for(Millis(20));
  } else if (reply->is(Reply::Type::error))
    return waiting_.explain(*reply, group_.subscription.name);
  waiting_since_.reset();
  return {};
}

}  // namespace ackbridge::redis
