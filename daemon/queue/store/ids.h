// The ids that the queue makes. None is stored: each follows from numbers that are.
#pragma once

#include <cstdint>
#include <string_view>

#include "queue/store/store.h"

namespace ackbridge::queue {

Uuid message_uuid(int64_t partition, int64_t offset, Timestamp created_at);

Uuid partition_uuid(int64_t partition);
// 0 if `text` is not a partition's id.
int64_t partition_number(std::string_view text);

[[nodiscard]] bool is_uuid(std::string_view text);

// Above 0, and in practice never the same twice, in any process.
int64_t unique_number();

// Differs between processes, so that no client can choose ids that collide.
uint64_t hash_id(std::string_view id, uint64_t seed = 0);

}  // namespace ackbridge::queue
