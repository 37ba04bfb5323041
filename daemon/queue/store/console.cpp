#include "queue/store/console.h"

#include <algorithm>
#include <ranges>

#include "core/json_text.h"
#include "queue/payload/names.h"
#include "queue/payload/payload.h"
#include "queue/store/engine.h"
#include "queue/store/segment.h"

namespace ackbridge::queue {
namespace {

Sample to_sample(std::string_view id, std::string_view partition, Timestamp time, std::string_view payload) {
  Arena arena;
  const Message message = decode_payload(payload, arena);
  Sample sample{std::string(id), std::string(partition), WallTime(Millis(time / 1000)),
                std::string(message.body)};
  for (const auto& [name, value] : message.headers) sample.headers.emplace_back(name, value);
  return sample;
}

Status check_dead_letter_id(std::string_view id) {
  if (is_uuid(id)) return {};
  return fail(Fault::rejected, "`{}` is not the id of a dead letter, which is a UUID", printable(id));
}

class QueueConsole final : public Console {
 public:
  QueueConsole(std::shared_ptr<Store> store, Subscription subscription)
      : store_(std::move(store)),
        database_(store_->engine().management),
        queue_(std::move(subscription.name)),
        group_(std::move(subscription.group)),
        start_at_newest_(subscription.start_at_newest) {}

  Result<Backlog> backlog() override {
    VALUE_OR_RETURN(rows, database_.call("survey_by_name", {queue_, group_, start_at_newest_}, long_call));
    return to_backlog(rows[0]);
  }

  Status set_paused(bool paused) override {
    return database_.perform("set_paused", {queue_, group_, paused});
  }

  Status rewind(const Rewind& from) override {
    const auto* time = std::get_if<WallTime>(&from);
    const auto* id = std::get_if<std::string>(&from);
    if (id != nullptr) RETURN_IF_FAILED(check_id("the id", *id));
    const int64_t millis = time != nullptr ? std::max<int64_t>(time->time_since_epoch().count(), 0) : 0;
    RETURN_IF_FAILED(database_.call(
        "rewind", {queue_, group_, millis, id != nullptr ? OptionalText(*id) : std::nullopt}, long_call));
    store_->engine().hear_own_announcements();
    return {};
  }

  Result<std::vector<DeadLetter>> dead_letters(std::string_view after, size_t count_max) override {
    if (!after.empty()) RETURN_IF_FAILED(check_dead_letter_id(after));
    VALUE_OR_RETURN(rows, database_.call("list_dead_letters",
                                         {queue_, group_, null_if_empty(after), bounded(count_max)}));
    return rows.map([](Row row) {
      DeadLetter letter{.id = std::string(row.text()),
                        .reason = std::string(row.text()),
                        .attempts = static_cast<uint32_t>(row.number())};
      letter.message = std::apply(to_sample, std::tuple{row.text(), row.text(), row.number(), row.text()});
      return letter;
    });
  }

  Result<size_t> replay(std::span<const std::string> ids) override {
    auto count = remove_dead_letters("replay_to_group", ids);
    store_->engine().hear_own_announcements();
    return count;
  }

  Result<size_t> purge(std::span<const std::string> ids) override {
    return remove_dead_letters("purge_dead_letters", ids);
  }

  Result<std::vector<Sample>> follow(size_t count_max) override {
    const bool is_first = !has_followed_;
    VALUE_OR_RETURN(heads, database_.call("list_heads", {queue_}));
    Array positions;
    size_t listed = 0;
    for (size_t index = 0; index < heads.count; ++index) {
      Row row = heads[index];
      int64_t& next = followed_[heads[index].number()];
      const int64_t partition = row.number();
      const int64_t head = row.number();
      if (is_first) next = head;
      // The most recently written come first, and only they can hold the last messages.
      if (is_first ? listed++ < count_max : next < head) positions.add(partition, next);
    }
    VALUE_OR_RETURN(rows,
                    database_.call("read_segments", {positions, is_first, bounded(count_max)}, long_call));
    has_followed_ = true;

    std::vector<Sample> samples;
    for (size_t index = 0; index < rows.count; ++index) {
      Row row = rows[index];
      const int64_t partition = row.number();
      const std::string_view name = row.text();
      const Segment segment{row.number(), row.number(), row.number(), row.text(), {}, {}, row.text()};
      int64_t& next = followed_[partition];
      const auto room = bounded(count_max - samples.size());
      const int64_t from =
          is_first ? std::max(segment.first, segment.end - room) : std::max(segment.first, next);
      const size_t before = samples.size();
      segment.for_each(
          from, from + room, [&](int64_t offset, std::string_view id, auto, std::string_view payload) {
            const Uuid made = message_uuid(partition, offset, segment.created_at);
            samples.push_back(to_sample(id.empty() ? made.view() : id, name, segment.created_at, payload));
            next = std::max(next, offset + 1);
          });
      if (is_first) std::ranges::reverse(samples | std::views::drop(before));
    }
    if (is_first) std::ranges::reverse(samples);
    return samples;
  }

 private:
  static int64_t bounded(size_t count) { return static_cast<int64_t>(std::min<size_t>(count, INT32_MAX)); }

  Result<size_t> remove_dead_letters(std::string_view function, std::span<const std::string> ids) {
    std::string list;
    for (const std::string& id : ids) {
      RETURN_IF_FAILED(check_dead_letter_id(id));
      list += (list.empty() ? "" : ",") + id;
    }
    VALUE_OR_RETURN(rows, database_.call(function, {queue_, group_, list}, long_call));
    return rows[0].number();
  }

  const std::shared_ptr<Store> store_;
  Database& database_;
  const std::string queue_;
  const std::string group_;
  const bool start_at_newest_;
  bool has_followed_ = false;
  std::unordered_map<int64_t, int64_t> followed_;  // Each partition's next offset.
};

}  // namespace

Result<std::unique_ptr<Console>> make_queue_console(std::shared_ptr<Store> store, Subscription subscription) {
  RETURN_IF_FAILED(check_subscription(subscription));
  return std::make_unique<QueueConsole>(std::move(store), std::move(subscription));
}

Backlog to_backlog(Row row) {
  return {.lag = row.number(),
          .pending = static_cast<uint64_t>(row.number()),
          .dead_letters = static_cast<uint64_t>(row.number()),
          .oldest_pending = Millis(row.number()),
          .paused = row.flag()};
}

}  // namespace ackbridge::queue
