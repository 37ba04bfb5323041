#pragma once

#include <string>
#include <vector>

#include "core/result.h"

namespace ackbridge::config {

// The error is the cause alone, without the path.
[[nodiscard]] Result<std::string> read_file(const std::string& path, size_t bytes_max);

// `path` made absolute, where a relative one starts at the folder of `file`.
[[nodiscard]] std::string beside(const std::string& file, const std::string& path);

// `path` itself, unless it is a folder: then its `*.yaml` and `*.yml` that are not hidden, by name.
[[nodiscard]] std::vector<std::string> yaml_files_at(const std::string& path);

// `plugins` or `sdk`: beside the executable, or else where it is installed. Empty if neither exists.
[[nodiscard]] std::string shipped_folder(const std::string& name);

}  // namespace ackbridge::config
