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

  // The group's place on the board. Creates the queue, the group and the named partition if need be.
  Result<Stake> stake(std::string_view queue, std::string_view group, OptionalText partition,
                      const Start& start);
  // For a call that may change what the board should show, and says so in the feed.
  Result<Rows> call_and_catch_up(std::string_view function, std::initializer_list<Argument> arguments,
                                 Millis limit);

  const std::string name;
  Database database;
  Board board;
  Feed feed{database, board};
  IdCache ids;
  OpenBatches open_batches;
  Combiner<WriteJob> writes;

 private:
  Status load_backlog(Group& group);
  void follow_feed(const std::stop_token& stop);
  void keep_house(const std::stop_token& stop);

  std::jthread follower_;
  std::jthread housekeeper_;
};

}  // namespace ackbridge::queue
