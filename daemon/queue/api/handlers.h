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
Reply configure(const Call& call);
Reply list_queues(const Call& call);
Reply show_queue(const Call& call);
Reply queue_depth(const Call& call);
Reply delete_queue(const Call& call);

// groups.cpp
Reply list_groups(const Call& call);
Reply show_group(const Call& call);
Reply seek_queue(const Call& call);
Reply seek_partition(const Call& call);
Reply set_subscription(const Call& call);
Reply delete_group(const Call& call);
Reply delete_group_of_queue(const Call& call);

// messages.cpp
Reply list_messages(const Call& call);
Reply show_message(const Call& call);
Reply list_dead_letters(const Call& call);
Reply delete_dead_letter(const Call& call);
Reply purge_dead_letters(const Call& call);
Reply retry_message(const Call& call);
Reply replay_dead_letter(const Call& call);

// status.cpp
Reply health(const Call& call);
Reply liveness(const Call& call);
Reply metrics(const Call& call);
Reply prometheus_metrics(const Call& call);
Reply overview(const Call& call);
Reply queue_statuses(const Call& call);

}  // namespace ackbridge::queue::api
