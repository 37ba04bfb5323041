#pragma once

#include <memory>

#include "core/broker.h"
#include "redis/server.h"

namespace ackbridge::redis {

std::unique_ptr<Console> make_console(const std::shared_ptr<Server>& server,
                                      const Subscription& subscription);

}  // namespace ackbridge::redis
