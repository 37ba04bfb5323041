// The file's values, checked against the table of keys and completed with its defaults.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "config/diagnostic.h"
#include "config/keys.h"
#include "config/node.h"
#include "core/clock.h"

namespace ackbridge::config {

struct Value {
  std::string name;   // Its key.
  std::string label;  // For messages: "`source.lease` of route `orders`".
  Place key_place;
  Place place;  // Both are its section's, if it is not given.
  bool given = false;
  bool faulty = false;  // Reported already: say nothing more of it, nor of what follows from it.

  std::string text;    // Expanded, so it may be a secret: messages use quoted().
  int64_t number = 0;  // An integer, a boolean, milliseconds, or the index of a choice.
  std::vector<Value> children;
  const Node* node = nullptr;

  // A key of this section. It must be in the table.
  const Value& operator[](std::string_view key) const;

  [[nodiscard]] bool usable() const { return given && !faulty; }
  [[nodiscard]] bool written() const { return given || faulty; }
  [[nodiscard]] Millis duration() const { return Millis(number); }
  // As the file has it, in backticks.
  [[nodiscard]] std::string quoted() const;
  // A hash of what it means, however it is spelt and wherever it stands.
  [[nodiscard]] std::string fingerprint() const;
};

// The result points into `root`. Adds each file that a reference reads to `files`.
[[nodiscard]] Value check_values(const Node& root, const Key& key, std::vector<std::string>& files,
                                 Diagnostics& diagnostics);

// Reports each of `keys` that `section` has, saying that it "applies only to `scope`".
void refuse_keys(const Value& section, const std::vector<std::string_view>& keys, std::string_view scope,
                 Diagnostics& diagnostics);

}  // namespace ackbridge::config
