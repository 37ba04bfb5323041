#pragma once

#include <string>

#include "admin/overview.h"

namespace ackbridge::admin {

// In Prometheus's text format.
std::string render_metrics(const Overview& overview);

}  // namespace ackbridge::admin
