// Judges a run from what is in the brokers. It uses no code of the daemon.
#pragma once

#include <string>
#include <vector>

#include "support/sites/site.h"

namespace ackbridge::faults {

// The inputs of a run. What must become of each follows from its number alone.
struct Plot {
  [[nodiscard]] test::Sample input(size_t n) const;
  // Whether it just gives one output.
  [[nodiscard]] bool is_plain(size_t n) const;

  size_t keys = 1;
  bool has_handler = false;
  bool keeps_order = false;  // Then a queue gets each output in the partition of its key.
};

struct Violations {
  size_t lost = 0;        // Neither its outputs nor its dead letter are there.
  size_t duplicated = 0;  // An output or dead letter is there twice.
  size_t torn = 0;        // Only some of its outputs are there.
  size_t misplaced = 0;   // It has outputs or a dead letter that it should not have.
  size_t damaged = 0;     // One of them has another body or partition than it should.
  size_t disordered = 0;
  std::string examples;

  [[nodiscard]] size_t total() const { return lost + duplicated + torn + misplaced + damaged + disordered; }
  [[nodiscard]] std::string text() const;
};

class Checker {
 public:
  explicit Checker(const Plot& plot) : plot_(plot), latest_(plot.keys) {}

  // In the order in which they are stored.
  void see_output(const test::Sample& output);
  void see_dead_letter(const test::Sample& letter);
  [[nodiscard]] Violations judge(size_t inputs) const;

 private:
  struct Seen {
    uint8_t parts = 0;  // A bit for each.
    bool dead_letter = false;
    bool twice = false;
    bool early = false;
    bool damaged = false;
  };

  Seen& seen(size_t n);

  Plot plot_;
  std::vector<Seen> seen_;
  std::vector<std::pair<size_t, size_t>> latest_;  // For each key, an input and its part.
};

}  // namespace ackbridge::faults
