// The queue as an operator's commands use it.
#pragma once

#include <memory>

#include "core/broker.h"
#include "queue/store/store.h"
#include "queue/store/wire.h"

namespace ackbridge::queue {

Result<std::unique_ptr<Console>> make_queue_console(std::shared_ptr<Store> store, Subscription subscription);

// From a row of survey.sql.
Backlog to_backlog(Row row);

}  // namespace ackbridge::queue
