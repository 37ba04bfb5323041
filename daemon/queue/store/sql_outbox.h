// The daemon's half of `SELECT ackbridge.push(...)`.
#pragma once

#include "queue/store/engine.h"

namespace ackbridge::queue {

// Moves the oldest rows of the table `outbox` to their partitions, in one commit.
Status move_from_outbox(Engine& engine);

}  // namespace ackbridge::queue
