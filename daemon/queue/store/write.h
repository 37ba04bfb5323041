// Group commit: concurrent pushes, acks and transactions share one commit, and fail separately.
#pragma once

#include "queue/store/engine.h"
#include "queue/store/store.h"

namespace ackbridge::queue {

enum class Atomicity {
  each_by_itself,  // A duplicate or a refused ack only shows in its own result.
  all_or_nothing,
};

// Returns when the commit has.
Result<Transacted> write(Engine& engine, const Transaction& request, Atomicity atomicity);

}  // namespace ackbridge::queue
