#pragma once

#include <memory>

#include "core/broker.h"
#include "redis/server.h"

namespace ackbridge::redis {

std::unique_ptr<Source> make_source(const std::shared_ptr<Server>& server, const Subscription& subscription,
                                    const Destinations& local);

}  // namespace ackbridge::redis
