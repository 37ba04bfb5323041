// Installs and upgrades the schema `ackbridge`.
#pragma once

#include <vector>

#include "core/broker.h"
#include "queue/store/connection.h"

namespace ackbridge::queue {

// Readies a new connection. Refuses a server that cannot hold the queue, and a schema newer than this daemon.
Status prepare(Connection& connection);

// What would stop prepare(), or endangers the guarantee. Changes nothing.
Result<std::vector<Finding>> inspect_server(Connection& connection);

}  // namespace ackbridge::queue
