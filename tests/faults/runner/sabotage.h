// Daemons with a safeguard taken out, to show that the runner notices. The Lua and SQL lie in the program as
// text, so a patched copy does it, and the real one needs no switch.
#pragma once

#include <string>
#include <vector>

#include "support/files.h"

namespace ackbridge::faults {

std::vector<std::string> safeguards();

// Returns the copy's path. `without` may be empty. Throws if the program lacks a text that it should patch.
std::string copy_daemon(const test::TempFolder& folder, const std::string& without);

}  // namespace ackbridge::faults
