// How a stream entry holds a body and headers. docs/layouts.md shows each layout.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/broker.h"

namespace ackbridge::redis {

enum class Format { automatic, ruststream, bento, fields, faststream, watermill, spring, spring_jdk };

// One thread at a time.
class Decoder {
 public:
  explicit Decoder(const Subscription& subscription);

  // Sets the body and headers from `message.entry`. Returns how many bytes it had to make in `arena`.
  Result<size_t> decode(Message& message, Arena& arena);

 private:
  Format format_;
  std::string body_field_;
  bool is_needed_;
  std::vector<Field> headers_;
  std::string scratch_;
};

// Its bytes are a whole XADD command.
std::unique_ptr<Encoder> make_encoder(const Destination& destination);

}  // namespace ackbridge::redis
