// The built-in queue, as routes use it.
#pragma once

#include <memory>

#include "core/broker.h"
#include "queue/store/store.h"

namespace ackbridge::queue {

std::unique_ptr<Broker> make_broker(std::shared_ptr<Store> store);

}  // namespace ackbridge::queue
