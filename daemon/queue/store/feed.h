// Keeps the board in step with what other daemons commit. It reads a table instead of using NOTIFY, which
// would serialise commits, be missed during a reconnect, and not pass a pooler.
#pragma once

#include <atomic>
#include <string>

#include "queue/store/board.h"
#include "queue/store/combiner.h"
#include "queue/store/database.h"
#include "queue/store/ids.h"

namespace ackbridge::queue {

// A read that waits this long hears of other daemons' work in time without asking.
inline constexpr Millis patient_wait{200};

// Any thread.
class Feed {
 public:
  Feed(Database& database, Board& board) : database_(database), board_(board) {}

  // Afterwards the board knows all that was committed before the call.
  Status catch_up();
  // Whether the outbox had rows at the last look.
  [[nodiscard]] bool has_outbox() const { return has_outbox_; }
  // When to catch up next: soon while others are busy and someone here wants work, else rarely.
  [[nodiscard]] Clock::time_point due_at() const;

  // Whether a look has just succeeded, and so the next is near.
  [[nodiscard]] bool is_fresh() const;

  // Marks this daemon's own changes, which it puts on the board directly.
  [[nodiscard]] int64_t origin() const { return origin_; }
  // After a write whose outcome is unknown, and which may even be yet to happen.
  void lose_track();

 private:
  Status read();

  Database& database_;
  Board& board_;
  std::atomic<int64_t> origin_ = unique_number();
  std::atomic<Clock::time_point> read_at_;
  std::atomic<Clock::time_point> answered_at_;
  std::atomic<Clock::time_point> changed_at_;
  std::atomic<bool> has_outbox_ = false;
  Combiner<Status> readers_;
  std::string incarnation_;
  std::string seen_;
  int64_t trims_ = 0;
};

}  // namespace ackbridge::queue
