#pragma once

#include <string_view>

#include "bench/drain.h"

namespace ackbridge::bench {

// On the stage's servers. `direction` begins with `stream-stream`, `stream-queue` or the like.
inline test::Rig rig_for(Stage& stage, std::string_view direction) {
  const auto site = [&](bool is_queue) {
    return is_queue ? test::queue_site(stage.postgres) : test::stream_site(stage.redis);
  };
  const bool from_queue = direction.starts_with("queue");
  const bool to_queue = direction.substr(direction.find('-')).starts_with("-queue");
  return {site(from_queue), from_queue == to_queue ? nullptr : site(to_queue)};
}

// Forwarding under default settings, as the case of that name does it.
Measurement forward(Stage& stage, std::string_view direction);

}  // namespace ackbridge::bench
