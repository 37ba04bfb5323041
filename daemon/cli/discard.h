#pragma once

#include <memory>
#include <optional>
#include <thread>

#include "core/event.h"

namespace ackbridge::cli {

// Destroys `owned` on a thread of its own, since that may wait for a broker that is away. The event is set
// once it is gone.
template <class Owned>
std::shared_ptr<Event> discard(Owned owned) {
  auto gone = std::make_shared<Event>();
  std::thread([held = std::optional(std::move(owned)), gone]() mutable {
    held.reset();
    gone->set();
  }).detach();
  return gone;
}

}  // namespace ackbridge::cli
