// Where this daemon expects work: for each group in use, the partitions with unfinished messages, in the
// order in which they fall due. It only gives hints, and the database decides; but it never misses a
// partition, so finding work looks at no idle one.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/clock.h"
#include "queue/store/combiner.h"

namespace ackbridge::queue {

// As the SQL type `change`, with 0 for NULL.
struct Change {
  int64_t queue = 0;
  int64_t group = 0;
  int64_t partition = 0;
  int64_t first = 0;
  int64_t end = 0;
  Millis wait{};
};

struct Demand {
  int64_t count = 0;
  size_t partitions_max = 1;
  size_t spread = 1;      // No run is so long that it leaves fewer than this many.
  int64_t partition = 0;  // Only this one, unless 0.
};

struct Pick {
  int64_t partition = 0;
  int64_t count = 0;
};

// What a claim found out about a pick.
struct Sighting {
  int64_t partition = 0;
  int64_t next = 0;
  int64_t head = 0;
  Millis wait{};  // Until it is worth another look.
};

struct PopJob;

// One epoch of a consumer group.
class Group {
 public:
  int64_t queue_id = 0;
  int64_t id = 0;
  std::string epoch;
  bool subscribed = false;  // False if it may have cursors only for single partitions.
  Millis gather{};          // `minPopWaitTime`.

  Combiner<PopJob> pops;

  // Held while the backlog is first read. Also guards the next three.
  std::mutex mutex;
  bool loaded = false;
  std::string checked_start;
  std::map<std::string, int64_t, std::less<>> seeded_partitions;

 private:
  friend class Board;

  struct Entry {
    int64_t next = 0;  // An estimate.
    int64_t head = 0;  // No higher than the truth.
    Clock::time_point due;
    bool taken = false;  // A claim is under way. The next two say what has happened since.
    bool grew = false;
    bool freed = false;
  };

  std::unordered_map<int64_t, Entry> entries_;
  std::set<std::pair<Clock::time_point, int64_t>> schedule_;  // The entries that are not taken.
  std::multimap<int64_t, std::condition_variable*> waiters_;  // By partition; 0 is any.
  Clock::time_point used_at_;
  bool forgotten_ = false;
};

// A group, or one partition of it.
struct Stake {
  std::shared_ptr<Group> group;
  int64_t partition = 0;
};

// Any thread.
class Board {
 public:
  std::shared_ptr<Group> find(const std::string& key);
  // Returns `group`, or the same one if it is here already. Null if resets() has moved on from
  // `resets_seen`, since `group` may then be out of date without anything left to say so.
  std::shared_ptr<Group> add(const std::string& key, std::shared_ptr<Group> group, uint64_t resets_seen);
  uint64_t resets();

  void apply(std::span<const Change> changes);
  // A forgotten group yields nothing, and its users must look it up again.
  void forget(const Group& group);
  void forget_all();
  void forget_unused(Clock::duration span);
  bool is_forgotten(const Group& group);

  struct Supply {
    int64_t count = 0;
    size_t partitions = 0;
  };
  // What take() would find.
  Supply peek(Group& group, const Demand& demand);
  // Every pick must come back through report() or put_back().
  std::vector<Pick> take(Group& group, const Demand& demand);
  void report(Group& group, std::span<const Sighting> sightings);
  void put_back(Group& group, std::span<const Pick> picks);

  // Until something is due or a group is forgotten. Only one waiter is woken, and it wakes the next through
  // take(), which it must therefore call for every stake. False if a long poll must end.
  bool wait(std::span<const Stake> stakes, Clock::time_point deadline, bool is_long_poll);
  void end_long_polls();

  std::vector<int64_t> unfinished(Group& group);
  // When someone last looked for work; now, if someone waits for it.
  Clock::time_point last_demand();

 private:
  using Entries = decltype(Group::entries_);

  static void apply(Group& group, const Change& change, Clock::time_point now);
  static void schedule(Group& group, Entries::iterator entry, Clock::time_point due);
  static void wake_first(Group& group);
  static std::vector<Pick> plan(const Group& group, const Demand& demand);
  static Clock::time_point next_due(const Stake& stake);
  template <class Condition>
  void forget_if(const Condition& condition);

  std::mutex mutex_;
  std::unordered_map<std::string, std::shared_ptr<Group>> groups_;
  std::unordered_multimap<int64_t, Group*> by_queue_;
  uint64_t resets_ = 0;
  size_t waiting_ = 0;
  Clock::time_point taken_at_;
  bool long_polls_ended_ = false;
};

}  // namespace ackbridge::queue
