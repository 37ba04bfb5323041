// Runs a test case once for each broker or direction, as subcases: -sc=stream-queue picks one.
#pragma once

#include <doctest/doctest.h>

#include <set>
#include <string>
#include <vector>

#include "support/sites/cue.h"
#include "support/sites/rig.h"

namespace ackbridge::test {

// The subcases only choose, so that a failure in one does not keep the later ones from running.
// Further subcases in the same test would be their siblings, and run for the first choice alone.
template <class Choice>
Choice each_of(const std::vector<Choice>& choices) {
  const Choice* chosen = &choices.front();
  for (const auto& choice : choices) {
    SUBCASE(choice.name.c_str()) { chosen = &choice; }
  }
  return *chosen;
}

inline std::vector<Direction> directions_named(const std::set<std::string>& names) {
  auto all = directions();
  std::erase_if(all, [&](const Direction& direction) { return !names.contains(direction.name); });
  return all;
}

// For what depends on the source and on the destination, but not on how they are paired.
inline std::vector<Direction> each_broker_once() {
  return directions_named({"stream-queue", "queue-stream", "remote-remote"});
}

}  // namespace ackbridge::test

// Declares `rig`, and shows its daemons' logs with any failure.
#define IN_EACH_OF(directions)                \
  const auto direction = each_of(directions); \
  Rig rig(direction);                         \
  INFO(direction.name, "\n", rig.logs())
#define IN_EACH_DIRECTION IN_EACH_OF(directions())
