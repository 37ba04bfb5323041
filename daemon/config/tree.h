// From a file, or a folder of files, to one YAML tree.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "config/node.h"

namespace ackbridge::config {

// A folder's `*.yaml` and `*.yml` are merged: each adds its brokers, routes and tests, and no other key
// may be in two of them. Adds what it reads to `files`. Null if a mistake leaves no tree to check.
std::shared_ptr<const Node> read_tree(const std::string& path, std::vector<std::string>& files,
                                      Diagnostics& diagnostics);

}  // namespace ackbridge::config
