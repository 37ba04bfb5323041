#pragma once

#include <array>
#include <functional>
#include <mutex>
#include <span>
#include <vector>

#include "core/source.h"

namespace ackbridge::redis {

// A large read goes to a consumer of its own, a lot. Deleting that consumer acknowledges all that it still
// holds, without each id passing through Lua. The reader and the committer call this at the same time.
class Lots {
 public:
  struct Lot {
    size_t number = 0;  // From 1.
    std::span<const Input> inputs;
    size_t unsettled = 0;

    [[nodiscard]] bool holds(const Input* input) const {
      return !std::less()(input, inputs.data()) && std::less()(input, inputs.data() + inputs.size());
    }
  };

  // The number of a lot that holds nothing, or 0.
  [[nodiscard]] size_t find_free() const;
  void fill(size_t number, std::span<const Input> inputs);

  // The lots in which these verdicts leave nothing unsettled.
  [[nodiscard]] std::vector<Lot> finished_by(std::span<const Verdict> verdicts) const;
  // For verdicts that Redis has stored.
  void settle(std::span<const Verdict> verdicts);

 private:
  mutable std::mutex mutex_;
  std::array<Lot, 4> lots_;  // lua/group.lua has the same count.
};

}  // namespace ackbridge::redis
