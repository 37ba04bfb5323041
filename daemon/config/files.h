#pragma once

#include <string>

#include "core/result.h"

namespace ackbridge::config {

// The error is the cause alone, without the path.
[[nodiscard]] Result<std::string> read_file(const std::string& path, size_t bytes_max);

// `path` made absolute, where a relative one starts at the folder of `file`.
[[nodiscard]] std::string beside(const std::string& file, const std::string& path);

// `plugins` beside the executable, or else the installed folder. Empty if neither exists.
[[nodiscard]] std::string default_plugin_folder();

}  // namespace ackbridge::config
