// Frees what the queue no longer needs. Of several daemons, the first that finds it due does it.
#pragma once

#include <stop_token>

#include "queue/store/database.h"

namespace ackbridge::queue {

Status sweep(Database& database, const std::stop_token& stop);

}  // namespace ackbridge::queue
