#pragma once

#include "core/broker.h"
#include "queue/remote/link.h"

namespace ackbridge::queue::remote {

// Queen has no permits or receipts. Ids derived from the inputs let it refuse a repeat instead.
std::unique_ptr<Sink> make_queen_sink(std::shared_ptr<Link> link, Destinations destinations);
std::unique_ptr<Publisher> make_queen_publisher(std::shared_ptr<Link> link, Destinations destinations);

}  // namespace ackbridge::queue::remote
