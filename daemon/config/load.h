#pragma once

#include <expected>
#include <string>

#include "config/config.h"
#include "config/diagnostic.h"

namespace ackbridge::config {

enum class Purpose {
  run,
  test,  // Reads only the names of the brokers, and no listener, so that their secrets need not be there.
};

// Reads and checks a config file, or a folder of them, and fills in its defaults. Touches no broker and loads
// no plugin. Fails with every mistake that it finds, in the order of the file. Even then, `files_tried` gets
// the files that it read or missed.
[[nodiscard]] std::expected<Config, Diagnostics> load(const std::string& path, Purpose purpose = Purpose::run,
                                                      std::vector<std::string>* files_tried = nullptr);

// The same, for the file's `text`. `path` names it in diagnostics and anchors relative paths.
[[nodiscard]] std::expected<Config, Diagnostics> parse(std::string text, const std::string& path);

}  // namespace ackbridge::config
