#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "faults/runner/world.h"

namespace ackbridge::faults {

struct Strike {
  World& world;
  Dice dice;
  std::function<void()> meanwhile = [] {};
};

struct Fault {
  enum class Span {
    brief,    // Can strike in the middle of a lasting one.
    lasting,  // Calls Strike::meanwhile.
    alone,
  };

  std::string_view name;
  std::string_view description;
  Span span;
  int weight;
  bool (*suits)(const Course&);
  // Undoes what it did to brokers and links, but may leave daemons dead. False if it found nothing to hit.
  bool (*strike)(Strike&);
};

const std::vector<Fault>& all_faults();

}  // namespace ackbridge::faults
