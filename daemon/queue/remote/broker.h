// A queue that is reached over HTTP. docs/remote-queue.md says what holds against each kind of server.
#pragma once

#include <memory>
#include <string>

#include "config/remote.h"
#include "core/broker.h"

namespace ackbridge::queue::remote {

std::unique_ptr<Broker> make_broker(std::string name, const config::Remote& settings);

}  // namespace ackbridge::queue::remote
