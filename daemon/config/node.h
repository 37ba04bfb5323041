// A YAML document as a tree with places. Aliases and merge keys are resolved, and no key repeats.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "config/diagnostic.h"

namespace ackbridge::config {

inline constexpr size_t file_bytes_max = size_t{8} << 20;
// These three count what aliases repeat.
inline constexpr size_t depth_max = 64;
inline constexpr size_t nodes_max = 1'000'000;
inline constexpr size_t text_bytes_max = size_t{64} << 20;

struct Node {
  enum class Kind { null, scalar, list, map };
  struct Child {
    std::shared_ptr<const Node> key;  // A scalar; null in a list.
    std::shared_ptr<const Node> value;
  };

  Kind kind = Kind::null;
  Place place;
  std::string text;
  bool quoted = false;  // Text by its spelling, whatever it looks like.
  std::vector<Child> children;
};

// Null if a mistake leaves no tree to check. A file with nothing in it is of Kind::null.
std::shared_ptr<const Node> read_yaml(std::string text, const std::string& path, Diagnostics& diagnostics);

}  // namespace ackbridge::config
