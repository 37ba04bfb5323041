#pragma once

#include <cstdint>
#include <string_view>

namespace ackbridge {

// What an earlier delivery of an input came to. It lives in the input's batch.
struct Precedent {
  enum class Kind : uint8_t {
    acked,  // These three have a receipt, so the input must not run again.
    dropped,
    dead_lettered,
    fatal,    // Its run crashed or hung the daemon.
    suspect,  // The same, but in a batch with others: it runs alone next.
  };

  Kind kind = Kind::acked;
  uint32_t failures = 0;
  std::string_view reason;

  [[nodiscard]] bool has_receipt() const { return kind <= Kind::dead_lettered; }
};

}  // namespace ackbridge
