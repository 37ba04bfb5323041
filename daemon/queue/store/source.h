// The queue as a route's source.
#pragma once

#include <memory>

#include "core/broker.h"
#include "queue/store/store.h"

namespace ackbridge::queue {

std::unique_ptr<Source> make_queue_source(std::shared_ptr<Store> store, Subscription subscription,
                                          Destinations local);

}  // namespace ackbridge::queue
