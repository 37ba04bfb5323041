// How a stream entry holds a body and headers. docs/redis.md shows each layout.
#pragma once

#include <memory>
#include <string>

#include "core/broker.h"

namespace ackbridge::redis {

// One thread at a time.
class Decoder {
 public:
  explicit Decoder(const Subscription& subscription);

  // Sets the body and headers from `message.entry`. Returns how many bytes it had to make in `arena`.
  Result<size_t> decode(Message& message, Arena& arena);

 private:
  Layout layout_;
  bool is_needed_;
  std::string scratch_;
};

// Its bytes are a whole XADD command.
std::unique_ptr<Encoder> make_encoder(const Destination& destination);

}  // namespace ackbridge::redis
