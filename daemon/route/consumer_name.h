// Consumer names, `ackbridge-<host>-<process>-<count>`, and what they tell about who is still alive.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/source.h"

namespace ackbridge::route {

// A name that has never been used. It counts as alive while this object is.
class ConsumerName {
 public:
  ConsumerName();
  ~ConsumerName();
  ConsumerName(const ConsumerName&) = delete;
  ConsumerName& operator=(const ConsumerName&) = delete;

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
};

// Recognises dead names of this host without waiting for their leases. A takeover is safe at any
// moment, so a wrong guess only wastes work.
class Coroner {
 public:
  // The holders that are expired or known to be dead.
  std::vector<Holder> dead_among(std::vector<Holder> holders);

 private:
  bool is_dead(const std::string& name);

  bool first_look_ = true;
  std::set<std::string> seen_alive_;  // Processes.
  std::set<std::string> found_dead_;  // Names.
};

}  // namespace ackbridge::route
