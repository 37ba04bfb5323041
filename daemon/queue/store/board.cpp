#include "queue/store/board.h"

#include <algorithm>

namespace ackbridge::queue {
namespace {

template <class Map>
auto all_of_key(Map& map, int64_t key) {
  const auto [first, last] = map.equal_range(key);
  return std::ranges::subrange(first, last);
}

}  // namespace

template <class Condition>
void Board::forget_if(const Condition& condition) {
  std::erase_if(by_queue_, [&](const auto& listed) {
    Group& group = *listed.second;
    if (!condition(group)) return false;
    group.forgotten_ = true;
    group.entries_.clear();
    group.schedule_.clear();
    for (const auto& [partition, waiter] : group.waiters_) waiter->notify_one();
    return true;
  });
  std::erase_if(groups_, [](const auto& named) { return named.second->forgotten_; });
}

std::shared_ptr<Group> Board::find(const std::string& key) {
  const std::lock_guard lock(mutex_);
  const auto found = groups_.find(key);
  return found == groups_.end() ? nullptr : found->second;
}

std::shared_ptr<Group> Board::add(const std::string& key, std::shared_ptr<Group> group,
                                  uint64_t resets_seen) {
  const std::lock_guard lock(mutex_);
  if (resets_ != resets_seen) return nullptr;
  if (const auto found = groups_.find(key); found != groups_.end()) {
    auto known = found->second;
    if (known->epoch == group->epoch && (known->subscribed || !group->subscribed)) return known;
    forget_if([&](const Group& other) { return &other == known.get(); });
  }
  group->used_at_ = Clock::now();
  by_queue_.emplace(group->queue_id, group.get());
  return groups_[key] = std::move(group);
}

uint64_t Board::resets() {
  const std::lock_guard lock(mutex_);
  return resets_;
}

void Board::forget(const Group& group) {
  const std::lock_guard lock(mutex_);
  forget_if([&](const Group& other) { return &other == &group; });
}

void Board::forget_all() {
  const std::lock_guard lock(mutex_);
  ++resets_;
  forget_if([](const Group&) { return true; });
}

void Board::forget_unused(Clock::duration span) {
  const std::lock_guard lock(mutex_);
  const auto cutoff = Clock::now() - span;
  forget_if([&](const Group& group) { return group.waiters_.empty() && group.used_at_ < cutoff; });
}

bool Board::is_forgotten(const Group& group) {
  const std::lock_guard lock(mutex_);
  return group.forgotten_;
}

void Board::wake_first(Group& group) {
  const auto first = group.waiters_.begin();
  if (first != group.waiters_.end() && first->first == 0) first->second->notify_one();
}

void Board::schedule(Group& group, Entries::iterator entry, Clock::time_point due) {
  entry->second = {entry->second.next, entry->second.head, due};
  const auto placed = group.schedule_.emplace(due, entry->first).first;
  if (placed == group.schedule_.begin()) wake_first(group);
  for (const auto& [partition, waiter] : all_of_key(group.waiters_, entry->first)) waiter->notify_one();
}

void Board::apply(Group& group, const Change& change, Clock::time_point now) {
  const auto found = group.entries_.find(change.partition);
  if (found == group.entries_.end()) {
    if (change.first >= change.end) return;
    const auto added = group.entries_.emplace(change.partition, Group::Entry{change.first, change.end}).first;
    return schedule(group, added, now + change.wait);
  }

  Group::Entry& entry = found->second;
  entry.head = std::max(entry.head, change.end);
  if (change.group == 0) {
    entry.next = std::min(entry.next, change.first);
    entry.grew = true;
    return;
  }
  entry.next = change.first;
  entry.freed = true;
  if (entry.taken) return;
  group.schedule_.erase({entry.due, change.partition});
  if (entry.next >= entry.head) {
    group.entries_.erase(found);
  } else {
    schedule(group, found, now + change.wait);
  }
}

void Board::apply(std::span<const Change> changes) {
  const std::lock_guard lock(mutex_);
  const auto now = Clock::now();
  for (const Change& change : changes) {
    if (change.partition == 0) {
      ++resets_;
      forget_if([&](const Group& group) { return group.queue_id == change.queue; });
      continue;
    }
    for (const auto& [queue, group] : all_of_key(by_queue_, change.queue)) {
      if (change.group == 0 || change.group == group->id) apply(*group, change, now);
    }
  }
}

std::vector<Pick> Board::plan(const Group& group, const Demand& demand) {
  const auto now = Clock::now();
  std::vector<Pick> picks;
  int64_t left = demand.count;
  const auto pick = [&](int64_t partition, int64_t count_max) {
    const Group::Entry& entry = group.entries_.at(partition);
    picks.push_back({partition, std::clamp<int64_t>(entry.head - entry.next, 1, std::min(left, count_max))});
    left -= picks.back().count;
  };
  if (left <= 0) return picks;

  if (demand.partition != 0) {
    const auto found = group.entries_.find(demand.partition);
    if (found != group.entries_.end() && !found->second.taken && found->second.due <= now) {
      pick(demand.partition, left);
    }
    return picks;
  }

  int64_t sharers = 0;
  for (const auto& [due, partition] : group.schedule_) {
    if (due > now || ++sharers == static_cast<int64_t>(demand.spread)) break;
  }
  for (const auto& [due, partition] : group.schedule_) {
    if (due > now || left == 0 || picks.size() == demand.partitions_max) break;
    pick(partition, std::max<int64_t>(demand.count / sharers, 1));
  }
  return picks;
}

Board::Supply Board::peek(Group& group, const Demand& demand) {
  const std::lock_guard lock(mutex_);
  Supply supply;
  for (const Pick& pick : plan(group, demand)) supply = {supply.count + pick.count, supply.partitions + 1};
  return supply;
}

std::vector<Pick> Board::take(Group& group, const Demand& demand) {
  const std::lock_guard lock(mutex_);
  taken_at_ = group.used_at_ = Clock::now();
  std::vector<Pick> picks = plan(group, demand);
  int64_t left = demand.count;
  for (const Pick& pick : picks) {
    Group::Entry& entry = group.entries_.at(pick.partition);
    group.schedule_.erase({entry.due, pick.partition});
    entry = {entry.next, entry.head, entry.due, true};
    left -= pick.count;
  }
  // More may have arrived than is known here.
  if (!picks.empty()) picks.back().count += left;
  if (!group.schedule_.empty()) wake_first(group);
  return picks;
}

void Board::report(Group& group, std::span<const Sighting> sightings) {
  const std::lock_guard lock(mutex_);
  const auto now = Clock::now();
  for (const Sighting& sighting : sightings) {
    const auto found = group.entries_.find(sighting.partition);
    if (found == group.entries_.end()) continue;
    Group::Entry& entry = found->second;
    entry.head = entry.grew || entry.freed ? std::max(entry.head, sighting.head) : sighting.head;
    if (entry.freed) {
      schedule(group, found, now);
    } else if (sighting.next >= entry.head && sighting.wait == Millis(0)) {
      group.entries_.erase(found);
    } else {
      entry.next = sighting.next;
      schedule(group, found, now + sighting.wait);
    }
  }
}

void Board::put_back(Group& group, std::span<const Pick> picks) {
  const std::lock_guard lock(mutex_);
  for (const Pick& pick : picks) {
    const auto found = group.entries_.find(pick.partition);
    if (found != group.entries_.end()) schedule(group, found, found->second.due);
  }
}

Clock::time_point Board::next_due(const Stake& stake) {
  const Group& group = *stake.group;
  if (group.forgotten_) return Clock::time_point::min();
  if (stake.partition == 0)
    return group.schedule_.empty() ? Clock::time_point::max() : group.schedule_.begin()->first;
  const auto found = group.entries_.find(stake.partition);
  return found == group.entries_.end() || found->second.taken ? Clock::time_point::max() : found->second.due;
}

bool Board::wait(std::span<const Stake> stakes, Clock::time_point deadline, bool is_long_poll) {
  std::condition_variable woken;
  std::vector<decltype(Group::waiters_)::iterator> places;
  places.reserve(stakes.size());
  std::unique_lock lock(mutex_);
  for (const Stake& stake : stakes) places.push_back(stake.group->waiters_.emplace(stake.partition, &woken));
  ++waiting_;
  const auto must_end = [&] { return is_long_poll && long_polls_ended_; };
  while (!must_end()) {
    auto until = deadline;
    for (const Stake& stake : stakes) until = std::min(until, next_due(stake));
    if (until <= Clock::now()) break;
    woken.wait_until(lock, until);
  }
  --waiting_;
  for (size_t index = 0; index < stakes.size(); ++index) stakes[index].group->waiters_.erase(places[index]);
  return !must_end();
}

void Board::end_long_polls() {
  const std::lock_guard lock(mutex_);
  long_polls_ended_ = true;
  for (const auto& [key, group] : groups_) {
    for (const auto& [partition, waiter] : group->waiters_) waiter->notify_one();
  }
}

std::vector<int64_t> Board::unfinished(Group& group) {
  const std::lock_guard lock(mutex_);
  group.used_at_ = Clock::now();
  std::vector<int64_t> partitions;
  partitions.reserve(group.entries_.size());
  for (const auto& [partition, entry] : group.entries_) partitions.push_back(partition);
  return partitions;
}

Clock::time_point Board::last_demand() {
  const std::lock_guard lock(mutex_);
  return waiting_ > 0 ? Clock::now() : taken_at_;
}

}  // namespace ackbridge::queue
