#pragma once

#include <map>
#include <string>
#include <vector>

namespace ackbridge::cli {

// Notices changes to files and folders by looking at them, which follows renames and swapped symlinks, and
// works on network file systems.
class Watcher {
 public:
  // Call it before the files are read, so that no later change is missed.
  void begin_reading();
  // In a folder, its YAML files and plugins count.
  void watch(const std::vector<std::string>& paths);
  // True once something differs from what was read, and is the same as at the last call.
  bool has_settled_change();

 private:
  using Stamps = std::map<std::string, std::string>;
  [[nodiscard]] Stamps look() const;

  Stamps read_;
  Stamps seen_;
};

}  // namespace ackbridge::cli
