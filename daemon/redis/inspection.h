#pragma once

#include <memory>
#include <vector>

#include "core/broker.h"
#include "redis/server.h"

namespace ackbridge::redis {

// Broker::inspect(): the server's settings, the user's privileges and the keys' types.
Result<std::vector<Finding>> inspect(const std::shared_ptr<Server>& server, const Subscription* subscription,
                                     const Destinations& destinations);

}  // namespace ackbridge::redis
