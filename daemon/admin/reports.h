// The JSON that the admin listener serves, and that commands print with --json.
#pragma once

#include <string>

#include "admin/overview.h"
#include "core/console.h"
#include "core/json_builder.h"

namespace ackbridge::admin {

[[nodiscard]] JsonObject to_json(const Overview& overview);
// A body that is longer than `body_size_max` is cut, and `size` tells.
[[nodiscard]] JsonObject to_json(const Sample& sample, size_t body_size_max = std::string::npos);
[[nodiscard]] JsonObject to_json(const DeadLetter& letter, size_t body_size_max = std::string::npos);

// As in 2027-01-31T12:00:00.000Z.
[[nodiscard]] std::string format_time(WallTime time);

}  // namespace ackbridge::admin
