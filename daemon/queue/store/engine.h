// What a daemon's routes and HTTP requests share of one queue database.
#pragma once

#include <string>
#include <thread>

#include "queue/store/board.h"
#include "queue/store/combiner.h"
#include "queue/store/database.h"
#include "queue/store/feed.h"
#include "queue/store/id_cache.h"
#include "queue/store/open_batches.h"

namespace ackbridge::queue {

// Where a group begins, if it is new.
struct Start {
  std::string_view mode = "all";  // Or `new`, or `timestamp`.
  std::string_view time;
};

struct WriteJob;

// Any thread.
class Engine {
 public:
  Engine(std::string broker_name, const std::string& url);
  ~Engine();

  // The group's place on the board. Creates the queue, the group and the named partition if need be.
  Result<Stake> stake(std::string_view queue, std::string_view group, OptionalText partition,
                      const Start& start);
  // Afterwards the board knows all that was committed before the call, in the outbox too unless it is long.
  Status catch_up();
  // After a function that has told the feed, rather than the board, what it changed.
  void hear_own_announcements();

  const std::string name;
  Database database;
  Database management;  // For slow and rare work, which no push or pop should wait behind.
  Board board;
  Feed feed{database, board};
  IdCache ids;
  OpenBatches open_batches;
  Combiner<WriteJob> writes;

 private:
  Status load_backlog(Group& group);
  void follow_feed(const std::stop_token& stop);
  void keep_house(const std::stop_token& stop);

  Combiner<Status> outbox_moves_;
  std::jthread follower_;
  std::jthread housekeeper_;
};

}  // namespace ackbridge::queue
