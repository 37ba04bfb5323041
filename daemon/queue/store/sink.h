// The queue as a route's destination.
#pragma once

#include <memory>

#include "core/broker.h"
#include "queue/store/commit.h"

namespace ackbridge::queue {

std::unique_ptr<Sink> make_queue_sink(std::shared_ptr<Store> store, Destinations destinations);
std::unique_ptr<Publisher> make_queue_publisher(std::shared_ptr<Store> store, Destinations destinations);

// Commits `commit` with `outputs`, which may be null. An output whose id the queue holds counts as stored.
Status commit_outputs(Engine& engine, Commit commit, const Outbox* outputs, const Destinations& destinations);

}  // namespace ackbridge::queue
