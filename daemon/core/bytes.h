// Compact binary values, for receipts and for calls between daemons.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace ackbridge {

inline void put_varint(std::string& bytes, uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  bytes += static_cast<char>(value);
}

// Little-endian.
inline void put_word(std::string& bytes, uint64_t value) {
  for (unsigned shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(value >> shift);
}

// Past the end it reads zeros and remembers that, so a caller checks once.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] bool overrun() const { return overrun_; }

  std::string_view take(uint64_t size) {
    overrun_ |= size > rest_.size();
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  uint64_t fixed(size_t size) {
    uint64_t value = 0;
    for (unsigned shift = 0; const unsigned char byte : take(size)) {
      value |= uint64_t{byte} << std::exchange(shift, shift + 8);
    }
    return value;
  }

  uint64_t varint() {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const uint64_t byte = fixed(1);
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) break;
    }
    return value;
  }

 private:
  std::string_view rest_;
  bool overrun_ = false;
};

}  // namespace ackbridge
