#include "core/outbox.h"

namespace ackbridge {

Status Outbox::add(const Output& output, const Encoder& encoder) {
  if (auto encoded = encoder.encode(output, bytes_); !encoded) {
    truncate(size());
    return encoded;
  }
  const size_t partition_end = names_.append(output.partition).size();
  ends_.push_back({output.slot, partition_end, names_.append(output.id).size(), bytes_.size()});
  return {};
}

void Outbox::append(const Outbox& other) {
  for (const Ends& ends : other.ends_) {
    ends_.push_back(
        {ends.slot, ends.partition + names_.size(), ends.id + names_.size(), ends.bytes + bytes_.size()});
  }
  names_ += other.names_;
  bytes_ += other.bytes_;
}

void Outbox::truncate(size_t count) {
  ends_.resize(count);
  const Ends last = count == 0 ? Ends{} : ends_.back();
  names_.resize(last.id);
  bytes_.resize(last.bytes);
}

}  // namespace ackbridge
