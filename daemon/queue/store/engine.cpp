#include "queue/store/engine.h"

#include "core/log.h"
#include "queue/store/pause.h"
#include "queue/store/sql_outbox.h"
#include "queue/store/sweep.h"

namespace ackbridge::queue {
namespace {

// Ten busy daemons fit PostgreSQL's default of 100 connections.
constexpr size_t connections = 6;
constexpr size_t management_connections = 3;
constexpr size_t seeded_partitions_max = 10'000;
constexpr Millis housekeeping_interval{5'000};
constexpr Millis follower_sleep_max{100};
constexpr Millis failure_pause{500};
constexpr Millis unused_group_life{120'000};

// The stake, if the database would have nothing to add.
std::optional<Stake> known_stake(const std::shared_ptr<Group>& group, OptionalText partition,
                                 const Start& start) {
  if (!group) return std::nullopt;
  const std::lock_guard lock(group->mutex);
  if (!group->loaded || (!start.time.empty() && start.time != group->checked_start)) return std::nullopt;
  if (!partition) return group->subscribed ? std::optional(Stake{group}) : std::nullopt;
  const auto found = group->seeded_partitions.find(*partition);
  if (found == group->seeded_partitions.end()) return std::nullopt;
  return Stake{group, found->second};
}

}  // namespace

Engine::Engine(std::string broker_name, const std::string& url)
    : name(std::move(broker_name)),
      database(url, connections),
      management(url, management_connections),
      follower_([this](const std::stop_token& stop) { follow_feed(stop); }),
      housekeeper_([this](const std::stop_token& stop) { keep_house(stop); }) {}

// Shutdown does not wait for a silent server to answer these threads.
Engine::~Engine() {
  follower_.request_stop();
  housekeeper_.request_stop();
  database.close();
  management.close();
}

Result<Stake> Engine::stake(std::string_view queue, std::string_view group_name, OptionalText partition,
                            const Start& start) {
  const std::string key = fmt::format("{}\n{}", queue, group_name);
  while (true) {
    auto group = board.find(key);
    if (auto known = known_stake(group, partition, start)) return std::move(*known);

    // The feed must stand before the moment at which the backlog is read.
    if (!group) RETURN_IF_FAILED(feed.catch_up());
    const uint64_t resets = board.resets();
    VALUE_OR_RETURN(
        rows, database.call("subscribe", {queue, group_name, partition, start.mode, start.time}, long_call));
    Row row = rows[0];
    group = std::make_shared<Group>();
    group->queue_id = row.number();
    group->id = row.number();
    group->epoch = row.text();
    const int64_t partition_id = row.number();
    group->gather = Millis(row.number());
    group->subscribed = !partition;
    group = board.add(key, std::move(group), resets);
    if (!group) continue;

    const std::lock_guard lock(group->mutex);
    if (!group->loaded) RETURN_IF_FAILED(load_backlog(*group));
    group->checked_start = start.time;
    if (group->seeded_partitions.size() == seeded_partitions_max) group->seeded_partitions.clear();
    if (partition) group->seeded_partitions.emplace(*partition, partition_id);
    return Stake{group, partition_id};
  }
}

Status Engine::load_backlog(Group& group) {
  VALUE_OR_RETURN(rows, database.call("find_backlog", {group.queue_id, group.id}, long_call));
  std::vector<Change> changes;
  changes.reserve(rows.count);
  for (size_t index = 0; index < rows.count; ++index) {
    Row row = rows[index];
    changes.push_back(
        {group.queue_id, group.id, row.number(), row.number(), row.number(), Millis(row.number())});
  }
  board.apply(changes);
  group.loaded = true;
  return {};
}

void Engine::hear_own_announcements() {
  if (!feed.catch_up()) board.forget_all();
}

Status Engine::catch_up() {
  Status status = feed.catch_up();
  if (!status || !feed.has_outbox()) return status;
  outbox_moves_.share(status, [&] { return move_from_outbox(*this); });
  return status;
}

void Engine::follow_feed(const std::stop_token& stop) {
  for (Clock::duration span = follower_sleep_max; pause(stop, span);) {
    span = follower_sleep_max;
    if (!database.was_reached()) continue;
    if (feed.has_outbox() || feed.due_at() <= Clock::now()) {
      if (const Status followed = catch_up(); !followed) {
        log::debug("broker `{}`: {}", name, followed.error().message);
        span = failure_pause;
        continue;
      }
    }
    span = std::min(span, feed.has_outbox() ? Clock::duration() : feed.due_at() - Clock::now());
  }
}

void Engine::keep_house(const std::stop_token& stop) {
  for (bool was_failing = false; pause(stop, housekeeping_interval);) {
    board.forget_unused(unused_group_life);
    if (!database.was_reached()) continue;
    const Status swept = sweep(management, stop);
    if (!swept && !was_failing && !stop.stop_requested()) {
      log::warn("broker `{}`: cannot free old messages for now: {}", name, swept.error().message);
    }
    was_failing = !swept;
  }
}

}  // namespace ackbridge::queue
