#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "queue/remote/queen_api.h"

namespace ackbridge::queue::remote {

// The leased messages of one partition.
struct QueenRun : Line {
  std::span<const queen::Delivery> deliveries;
  std::shared_ptr<const void> storage;
  size_t unsettled = 0;
  size_t finished = 0;  // So many at the front are done here,
  size_t acked = 0;     // and so many at the server.
  uint64_t first_unacked_receipt = 0;
  std::optional<std::string> dead_reason;  // Of the one after the finished.
  std::optional<Clock::time_point> retry_at;

  void add_acks(std::vector<queen::Ack>& acks) const {
    for (size_t index = acked; index < finished; ++index) acks.push_back({&deliveries[index]});
  }

  // Keeps only what is needed to give the lease back.
  void shrink() {
    struct Kept {
      Arena arena;
      queen::Delivery delivery;
    };
    const auto kept = std::make_shared<Kept>();
    const queen::Delivery& next = deliveries[acked];
    kept->delivery = {.transaction_id = kept->arena.copy(next.transaction_id),
                      .partition_id = kept->arena.copy(next.partition_id),
                      .lease = kept->arena.copy(next.lease)};
    deliveries = {&kept->delivery, 1};
    storage = kept;
    acked = finished = 0;
  }
};

}  // namespace ackbridge::queue::remote
