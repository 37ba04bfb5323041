#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <vector>

#include "queue/store/board.h"

namespace ackbridge::queue {

// The runs that a route has taken over and not yet read. Any thread.
class AdoptedRuns {
 public:
  struct Rest {
    int64_t partition = 0;
    int64_t next = 0;
    int64_t end = 0;
  };

  void keep(const Rest& rest, Clock::time_point due);
  std::vector<Pick> take(const Demand& demand);
  // When take() may have more.
  Clock::time_point next_look();

  std::atomic<size_t> in_flight = 0;  // Read and not settled; the rest of each may come back.

 private:
  std::mutex mutex_;
  std::multimap<Clock::time_point, Rest> by_due_;
};

}  // namespace ackbridge::queue
