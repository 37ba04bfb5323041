#pragma once

#include <string>

#include "cli/daemon.h"
#include "cli/watcher.h"

namespace ackbridge::cli {

// Takes the config and its plugins from disk to the daemon, at the start and whenever they change.
class Loader {
 public:
  Loader(std::string path, Daemon& daemon);

  // Returns 0, or the exit status for what it has reported.
  int start(bool forget_destination);
  // If the files are broken, the daemon runs on as it is.
  void reload();
  // Call it a few times a second.
  void reload_if_changed();

 private:
  std::expected<Setup, config::Diagnostics> read();

  const std::string path_;
  Daemon& daemon_;
  Watcher watcher_;
  Clock::time_point next_look_;
};

}  // namespace ackbridge::cli
