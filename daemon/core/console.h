// What an operator does to one route's source, whether or not a daemon is running it.
#pragma once

#include <chrono>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "core/result.h"
#include "core/source.h"

namespace ackbridge {

using WallTime = std::chrono::sys_time<Millis>;

// A message as it is shown to a person.
struct Sample {
  std::string id;
  std::string partition;  // Empty for a stream.
  WallTime time;          // When it was stored, by the broker's clock.
  std::string body;
  std::vector<std::pair<std::string, std::string>> headers;
};

struct DeadLetter {
  std::string id;  // Its own. `message.id` is the input's, and `message.time` is when it failed.
  Sample message;
  std::string reason;
  uint32_t attempts = 0;
};

struct Oldest {};
// The first message to handle again: the oldest kept, the first at or after a time, or the one with an id.
using Rewind = std::variant<Oldest, WallTime, std::string>;

// One thread at a time. Only set_paused() creates anything. A mistake of the caller's is `rejected`.
class Console {
 public:
  virtual ~Console() = default;

  virtual Result<Backlog> backlog() = 0;
  // Kept in the broker, where every daemon's survey() sees it.
  virtual Status set_paused(bool paused) = 0;
  // Moves the group and begins a new epoch, which fences every name in the same step. Inputs before
  // that point that are still unacknowledged are not lost.
  virtual Status rewind(const Rewind& from) = 0;

  // Oldest first, after the one with the id `after`, which may be gone by now; or from the first, if empty.
  virtual Result<std::vector<DeadLetter>> dead_letters(std::string_view after, size_t count_max) = 0;
  // In one step, removes these dead letters and makes each an input of this group alone, with no failures
  // and a position that no receipt names. Returns how many there were; the others are gone already.
  virtual Result<size_t> replay(std::span<const std::string> ids) = 0;
  virtual Result<size_t> purge(std::span<const std::string> ids) = 0;

  // Messages, without consuming them. The first call gives the last `count_max` that are stored, and each
  // later one the next that have come since. It does not wait, and the group plays no part.
  virtual Result<std::vector<Sample>> follow(size_t count_max) = 0;
};

}  // namespace ackbridge
