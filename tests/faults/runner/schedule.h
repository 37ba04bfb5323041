// What a round does. It follows from the seed and the round's number alone.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "faults/checker/checker.h"

namespace ackbridge::faults {

// Unlike the standard distributions, the same on every library.
class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  uint64_t seed() { return engine_(); }
  int between(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }
  bool one_in(int count) { return between(1, count) == 1; }
  test::Millis millis(int low, int high) { return test::Millis(between(low, high)); }

  template <class T>
  T pick(const std::vector<T>& choices) {
    return choices[engine_() % choices.size()];
  }

 private:
  std::mt19937_64 engine_;
};

// Kinds of Host.
struct Course {
  [[nodiscard]] std::string name() const { return source + '-' + (is_local ? "" : "to-") + destination; }
  [[nodiscard]] bool starts_at_stream() const { return source == "stream" || source == "sentinel"; }

  std::string source;
  std::string destination;
  bool is_local = false;  // One broker is both.
};

const std::vector<Course>& courses();

struct Fault;

struct Blow {
  const Fault* fault;
  const Fault* meanwhile;  // Strikes while the first one lasts; may be null.
  uint64_t seed;
  bool after_recovery;  // Otherwise it strikes while the daemons still deal with the one before.
};

struct Schedule {
  [[nodiscard]] std::string text() const;

  Course course;
  Plot plot;
  bool keyed = false;
  int daemons = 1;
  int workers = 1;
  int batch = 0;  // 0: the default.
  std::vector<Blow> blows;
};

// Empty lists allow everything.
struct Choice {
  std::vector<std::string> courses;
  std::vector<std::string> faults;
  int blows = 12;
};

Schedule draw_schedule(uint64_t seed, size_t round, const Choice& choice);

}  // namespace ackbridge::faults
