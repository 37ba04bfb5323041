#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>

#include "core/clock.h"

namespace ackbridge {

// A flag that is set once, and that threads can wait for.
class Event {
 public:
  void set() {
    const std::lock_guard lock(mutex_);
    set_ = true;
    changed_.notify_all();
  }

  [[nodiscard]] bool is_set() const { return set_; }

  // Whether it was set in time.
  bool wait_for(Clock::duration timeout) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, timeout, [&] { return is_set(); });
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<bool> set_ = false;
};

}  // namespace ackbridge
