// A pop of the HTTP API: finds, waits for and leases messages. Concurrent pops of a group share one claim.
#pragma once

#include "queue/store/engine.h"
#include "queue/store/store.h"

namespace ackbridge::queue {

Result<Popped> serve_pop(Engine& engine, const PopRequest& request);

}  // namespace ackbridge::queue
