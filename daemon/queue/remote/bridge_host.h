#pragma once

#include <functional>
#include <memory>

#include "core/broker.h"
#include "http/message.h"

namespace ackbridge::queue::remote {

// Serves the bridge protocol on this daemon's queue. Any thread may call the result.
std::function<http::Response(const http::Request&)> make_bridge_host(std::shared_ptr<Broker> queue);

}  // namespace ackbridge::queue::remote
