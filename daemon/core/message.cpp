#include "core/message.h"

#include <xxhash.h>

namespace ackbridge {

uint64_t content_hash(const Message& message) {
  // Of the stored form, so that an edit of the route's format leaves its receipts valid.
  if (message.entry.empty()) return XXH3_64bits(message.payload.data(), message.payload.size());
  uint64_t hash = 0;
  for (const Field& field : message.entry) {
    for (const std::string_view part : {field.name, field.value}) {
      hash = (hash ^ XXH3_64bits(part.data(), part.size())) * 0x9e3779b97f4a7c15 + 1;
    }
  }
  return hash;
}

}  // namespace ackbridge
