#pragma once

#include <vector>

#include "config/config.h"
#include "config/diagnostic.h"

namespace ackbridge::config {

// A Redis Cluster commits only to keys of one hash slot. This puts the route's default dead-letter stream
// in the slot of its source, and reports each other stream that a commit could not reach.
void fit_to_cluster(Route& route, const std::vector<Broker>& brokers, Diagnostics& diagnostics);

}  // namespace ackbridge::config
