#pragma once

#include <memory_resource>
#include <mutex>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/source.h"

namespace ackbridge::redis {

// This process's half of lua/lines.lua: which keys have unsettled inputs here, and when to look for a
// retry that is due. The reader and the committer call it at the same time.
//
// A key's entries keep their order because a new one either joins the key's Line here, which the route
// halts at a retry, or finds the key's line in Redis; and that is handed out only once the Line is gone.
class Lines {
 public:
  Lines();
  ~Lines();
  Lines(const Lines&) = delete;
  Lines& operator=(const Lines&) = delete;

  // The name in Redis of the line that `input` would wait in.
  static std::string tag_of(const Input& input);

  // Gives each input without a fault the Line of its key.
  void attach(std::span<Input> inputs);
  // For inputs that were parked, and so never delivered.
  void detach(const Input& input);
  // For verdicts that Redis has stored.
  void settle(std::span<const Verdict> verdicts);

  [[nodiscard]] size_t key_count() const;
  // False only if Redis surely has no line but those of keys that are halted here.
  [[nodiscard]] bool may_wait() const;

  // A look for due lines is start_look(), the question to Redis, then finish_look() with the answer.
  // That returns the tags that are free to take; the others bring on a new look once they are.
  [[nodiscard]] Clock::time_point next_look() const;
  void start_look();
  std::vector<std::string_view> finish_look(std::vector<std::string_view> due, std::optional<Millis> coming);
  void look_soon();

  // Becomes readable when next_look() moves closer.
  [[nodiscard]] int alarm() const { return alarm_; }
  void reset_alarm() const;

 private:
  using Tag = Position;  // An entry's id, or 128 bits of its key's hash.

  struct KeyLine : Line {
    Tag tag;
    size_t unsettled = 0;
    bool is_awaited = false;
  };

  struct Hash {
    size_t operator()(const Tag& tag) const noexcept { return tag.low; }
  };

  void release(const Input& input);
  void look_by(Clock::time_point time);

  mutable std::mutex mutex_;
  std::pmr::unsynchronized_pool_resource memory_;
  std::pmr::unordered_map<Tag, KeyLine, Hash> lines_{&memory_};
  Clock::time_point next_look_;
  bool may_wait_ = true;
  bool joined_during_look_ = false;
  int alarm_;
};

}  // namespace ackbridge::redis
