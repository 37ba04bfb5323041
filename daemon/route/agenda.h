#pragma once

#include <deque>
#include <vector>

#include "core/message.h"

namespace ackbridge::route {

// The inputs that wait for a worker. It hands out the inputs of one line in order, and to one worker
// at a time. Not thread-safe.
class Agenda {
 public:
  Agenda(size_t workers, size_t call_max) : workers_(workers), call_max_(call_max) {}

  void add(Input& input);
  // The inputs for one handler call. Needs has_ready().
  void take(std::vector<const Input*>& call);
  // Frees the lines of a call that has ended.
  void finish(const std::vector<const Input*>& call);
  void clear();

  [[nodiscard]] bool has_ready() const { return !ready_.empty(); }
  [[nodiscard]] size_t size() const { return size_; }

 private:
  // A single worker keeps every order by taking inputs as they came.
  [[nodiscard]] Line* line_of(const Input& input) const { return workers_ == 1 ? nullptr : input.line; }

  size_t workers_;
  size_t call_max_;
  std::deque<Input*> ready_;  // Inputs without a line, and the first of each line that no worker has.
  size_t size_ = 0;
};

}  // namespace ackbridge::route
