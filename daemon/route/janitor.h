#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>

#include "core/sink.h"
#include "core/source.h"

namespace ackbridge::route {

// Deletes receipts, and the names that wrote them, once nothing can need them. A receipt goes when this
// session has seen its inputs acknowledged for a whole grace period, so time spent down does not count.
class Janitor {
 public:
  // Takes each of `former_epochs` out once it is purged.
  Janitor(Source& source, Sink& sink, std::string own_name, Millis grace,
          std::set<std::string>& former_epochs);

  // Does nothing if it has run a short while ago.
  Status sweep();

 private:
  using Marks = std::map<std::string, uint64_t>;  // For each name, the last receipt that is acknowledged.
  struct Sighting {
    Clock::time_point time;
    Marks marks;
  };

  Result<Marks> observe();
  Result<uint64_t> last_acknowledged(const std::string& name, uint64_t after);
  Status discard(const Marks& then, const Marks& now);

  Source& source_;
  Sink& sink_;
  std::string own_name_;
  Millis grace_;
  std::set<std::string>& former_epochs_;
  Clock::time_point next_sweep_;
  std::deque<Sighting> sightings_;
};

}  // namespace ackbridge::route
