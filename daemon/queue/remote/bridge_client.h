// A remote ackbridge's queue, with the permits, progress and receipts of a local one.
#pragma once

#include "core/broker.h"
#include "queue/remote/link.h"

namespace ackbridge::queue::remote {

std::unique_ptr<Source> make_bridge_source(std::shared_ptr<Link> link, Subscription subscription,
                                           Destinations local);
std::unique_ptr<Sink> make_bridge_sink(std::shared_ptr<Link> link, Destinations destinations);
Result<std::unique_ptr<Console>> make_bridge_console(std::shared_ptr<Link> link,
                                                     const Subscription& subscription);

}  // namespace ackbridge::queue::remote
