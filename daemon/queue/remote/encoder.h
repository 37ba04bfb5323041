#pragma once

#include <memory>
#include <string_view>

#include "core/outbox.h"

namespace ackbridge::queue::remote {

// A record's bytes are a fingerprint and then the payload. The fingerprint names the input and the
// output's place among its siblings, so it is the same on every run.
std::unique_ptr<Encoder> make_encoder();

inline constexpr size_t fingerprint_size = 16;

inline std::string_view fingerprint_of(const Record& record) {
  return record.bytes.substr(0, fingerprint_size);
}
inline std::string_view payload_of(const Record& record) { return record.bytes.substr(fingerprint_size); }

}  // namespace ackbridge::queue::remote
