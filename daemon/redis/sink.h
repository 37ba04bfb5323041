#pragma once

#include <memory>

#include "core/broker.h"
#include "redis/server.h"

namespace ackbridge::redis {

std::unique_ptr<Sink> make_sink(const std::shared_ptr<Server>& server, const Destinations& destinations);
std::unique_ptr<Publisher> make_publisher(std::shared_ptr<Server> server, const Destinations& destinations);

}  // namespace ackbridge::redis
