// One function for each route; routes.cpp has the paths.
#pragma once

#include "queue/api/call.h"

namespace ackbridge::queue::api {

// writes.cpp
Reply push(const Call& call);
Reply ack(const Call& call);
Reply ack_batch(const Call& call);
Reply transact(const Call& call);

// leases.cpp
Reply pop_queue(const Call& call);
Reply pop_partition(const Call& call);
Reply pop_matching(const Call& call);
Reply extend_lease(const Call& call);

// queues.cpp
Reply delete_queue(const Call& call);

// status.cpp
Reply health(const Call& call);
Reply liveness(const Call& call);

}  // namespace ackbridge::queue::api
