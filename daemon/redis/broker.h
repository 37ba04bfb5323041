// Redis Streams as a broker. docs/redis.md describes the keys that it keeps.
#pragma once

#include <memory>
#include <string>

#include "config/redis.h"
#include "core/broker.h"

namespace ackbridge::redis {

// `name` is the broker's name in the config, for messages. Does not touch the network.
std::unique_ptr<Broker> make_broker(std::string name, const config::Redis& settings);

}  // namespace ackbridge::redis
