#pragma once

#include "core/broker.h"
#include "queue/remote/link.h"

namespace ackbridge::queue::remote {

// What one group's sources hand on to each other, because Queen cannot keep it for them.
struct QueenMemory;
std::shared_ptr<QueenMemory> make_queen_memory();

// Queen knows leases but no names, so a lease passes on without a takeover. Where the destination keeps
// receipts, each name therefore counts as a new incarnation, which fences all others there; a lock in the
// queue `ackbridge.locks` keeps daemons from doing that to each other for ever.
std::unique_ptr<Source> make_queen_source(std::shared_ptr<Link> link, std::shared_ptr<QueenMemory> memory,
                                          Subscription subscription, Destinations local);

}  // namespace ackbridge::queue::remote
