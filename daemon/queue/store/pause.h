#pragma once

#include <condition_variable>
#include <mutex>
#include <stop_token>

#include "core/clock.h"

namespace ackbridge::queue {

// Sleeps. False, at once, when the thread is asked to stop.
inline bool pause(const std::stop_token& stop, Clock::duration span) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return !std::condition_variable_any().wait_for(lock, stop, span, [&] { return stop.stop_requested(); });
}

}  // namespace ackbridge::queue
