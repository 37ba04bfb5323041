#include "redis/console.h"

#include <algorithm>
#include <functional>
#include <ranges>
#include <set>

#include "core/json_text.h"
#include "core/random.h"
#include "redis/entry.h"
#include "redis/group.h"
#include "redis/layout.h"
#include "redis/lua.h"
#include "redis/transaction.h"

namespace ackbridge::redis {
namespace {

constexpr size_t chunk_size = 1000;

Result<Position> parse_id(std::string_view id) {
  if (const Position position = position_of(id); id_of(position) == id) return position;
  return fail(Fault::rejected, "`{}` is not a stream id, which looks like 1700000000000-0", printable(id));
}

// The id just before.
Position before(Position position) {
  if (position.low > 0) return {position.high, position.low - 1};
  return position.high > 0 ? Position{position.high - 1, UINT64_MAX} : Position{};
}

WallTime time_of(std::string_view id) {
  return WallTime(Millis(std::min<uint64_t>(to_number(id), INT64_MAX)));
}

Subscription decoding(Subscription subscription) {
  subscription.needs_body = true;
  return subscription;
}

class StreamConsole final : public Console {
 public:
  StreamConsole(const std::shared_ptr<Server>& server, const Subscription& subscription)
      : group_(server, subscription, Link::Kind::roaming), decoder_(decoding(subscription)) {}

  Result<Backlog> backlog() override { return group_.backlog(); }

  Status set_paused(bool paused) override {
    return group_.call(group_.script(lua::pause).with(paused ? 1 : 0));
  }

  Status rewind(const Rewind& from) override {
    Arena arena;
    Position first;
    if (const auto* time = std::get_if<WallTime>(&from)) {
      first.high = std::max<int64_t>(time->time_since_epoch().count(), 0);
    } else if (const auto* id = std::get_if<std::string>(&from)) {
      VALUE_OR_RETURN(position, parse_id(*id));
      VALUE_OR_RETURN(found, group_.call(Command("XRANGE", stream_, *id, *id), arena));
      if (found.elements().empty()) return fail(Fault::rejected, "stream `{}` has no entry {}", stream_, *id);
      first = position;
    }
    VALUE_OR_RETURN(
        moved,
        group_.call(group_.script_with_lines(lua::rewind).with(id_of(before(first)), random_token()), arena));
    if (moved.integer() == 1) return {};
    return fail(Fault::rejected, "stream `{}` has no group `{}` yet; run the route first", stream_,
                group_.subscription.group);
  }

  Result<std::vector<DeadLetter>> dead_letters(std::string_view after, size_t count_max) override {
    if (!after.empty()) RETURN_IF_FAILED(parse_id(after));
    std::vector<DeadLetter> letters;
    for (std::string last(after); letters.size() < count_max;) {
      Arena arena;
      VALUE_OR_RETURN(entries,
                      range(dead_stream_, last, std::min(count_max - letters.size(), chunk_size), arena));
      if (entries.elements().empty()) break;
      for (const Reply entry : entries.elements()) {
        last = entry[0].text();
        const DeadEntry dead = split_dead_letter(fields_of(entry, arena));
        if (!is_ours(dead)) continue;
        letters.push_back({last, sample_of(dead.id, time_of(last), dead.original, arena),
                           std::string(dead.reason), static_cast<uint32_t>(to_number(dead.attempts))});
      }
    }
    return letters;
  }

  Result<size_t> replay(std::span<const std::string> ids) override {
    Transaction transaction({{group_.replays}}, group_.ledger);
    const auto encoder = make_encoder({group_.replays});
    return for_each_chunk(
        ids, [&](const Command& found, std::span<const std::span<const Field>> entries) -> Status {
          Outbox copies;
          for (const auto fields : entries)
            RETURN_IF_FAILED(copies.add({.message = {.entry = fields}}, *encoder));
          RETURN_IF_FAILED(group_.call(group_.script(lua::prepare_replay)));
          transaction.add(copies);
          return transaction.commit(group_.link, {lua::replay, Command(group_.ledger, dead_stream_), found});
        });
  }

  Result<size_t> purge(std::span<const std::string> ids) override {
    return for_each_chunk(
        ids, [&](const Command& found, auto) { return group_.call(Command("XDEL", dead_stream_, found)); });
  }

  Result<std::vector<Sample>> follow(size_t count_max) override {
    Arena arena;
    const bool is_first = !followed_;
    // With no entry to show, one is still needed to go on from.
    VALUE_OR_RETURN(reply, is_first ? group_.call(Command("XREVRANGE", stream_, "+", "-", "COUNT",
                                                          std::max<size_t>(count_max, 1)),
                                                  arena)
                                    : range(stream_, *followed_, count_max, arena));
    std::vector entries(reply.elements().begin(), reply.elements().end());
    if (is_first) std::ranges::reverse(entries);
    followed_ = entries.empty() ? followed_.value_or("") : std::string(entries.back()[0].text());
    std::vector<Sample> samples;
    for (const Reply entry : entries | std::views::take(count_max)) {
      samples.push_back(sample_of(entry[0].text(), time_of(entry[0].text()), fields_of(entry, arena), arena));
    }
    return samples;
  }

 private:
  // Several routes may share a dead-letter stream of their own choice.
  [[nodiscard]] bool is_ours(const DeadEntry& dead) const {
    return dead.route.empty() || dead.route == group_.subscription.route ||
           dead_stream_.ends_with(":dead:" + group_.subscription.group);
  }

  Result<Reply> range(const std::string& stream, const std::string& after, size_t count, Arena& arena) {
    return group_.call(Command("XRANGE", stream, after.empty() ? "-" : "(" + after, "+", "COUNT", count),
                       arena);
  }

  // An entry that its layout cannot read is shown as plain fields, or else as headers.
  Sample sample_of(std::string_view id, WallTime time, std::span<const Field> fields, Arena& arena) {
    Message message{.entry = fields};
    if (!decoder_.decode(message, arena) && !plain_decoder_.decode(message, arena)) message.headers = fields;
    Sample sample{.id = std::string(id), .time = time, .body = std::string(message.body)};
    for (const auto& [name, value] : message.headers) sample.headers.emplace_back(name, value);
    return sample;
  }

  // Calls `act` with the ids and fields of the dead letters that are there, and counts them.
  Result<size_t> for_each_chunk(
      std::span<const std::string> ids,
      const std::function<Status(const Command&, std::span<const std::span<const Field>>)>& act) {
    std::set<Position> left;
    for (const std::string& id : ids) {
      VALUE_OR_RETURN(position, parse_id(id));
      left.insert(position);
    }
    size_t count = 0;
    while (!left.empty()) {
      Script fetch{lua::fetch, Command(dead_stream_)};
      for (const Position position : left | std::views::take(chunk_size)) fetch.with(id_of(position));
      Arena arena;
      VALUE_OR_RETURN(reply, group_.call(fetch, arena));
      Command found;
      std::vector<std::span<const Field>> entries;
      for (const Reply entry : reply[0].elements()) {
        const auto fields = fields_of(entry, arena);
        if (!is_ours(split_dead_letter(fields))) continue;
        found.add(entry[0].text());
        entries.push_back(fields);
      }
      const Status acted = entries.empty() ? Status() : act(found, entries);
      if (!acted && acted.error().fault == Fault::fenced) continue;  // One has gone meanwhile.
      if (!acted) return std::unexpected(acted.error());
      count += entries.size();
      left.erase(left.begin(), std::next(left.begin(), reply[1].integer()));
    }
    return count;
  }

  Group group_;
  const std::string& stream_ = group_.subscription.name;
  const std::string& dead_stream_ = group_.subscription.dead_letter_stream;
  Decoder decoder_;
  Decoder plain_decoder_{{.layout = {"fields"}}};
  std::optional<std::string> followed_;  // The last id shown.
};

}  // namespace

std::unique_ptr<Console> make_console(const std::shared_ptr<Server>& server,
                                      const Subscription& subscription) {
  return std::make_unique<StreamConsole>(server, subscription);
}

}  // namespace ackbridge::redis
