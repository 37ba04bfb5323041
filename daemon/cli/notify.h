#pragma once

#include <string_view>

namespace ackbridge::cli {

// Tells systemd, if it started this process: `READY=1`, `STOPPING=1` and so on.
void notify_systemd(std::string_view state);

}  // namespace ackbridge::cli
