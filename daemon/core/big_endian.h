#pragma once

#include <bit>
#include <concepts>
#include <cstring>
#include <string>
#include <string_view>

namespace ackbridge {

// Either way.
template <std::integral Number>
Number swap_if_little_endian(Number number) {
  return std::endian::native == std::endian::little ? std::byteswap(number) : number;
}

// `bytes` must reach that far.
template <std::integral Number>
Number big_endian_at(std::string_view bytes, size_t offset) {
  Number number = 0;
  std::memcpy(&number, bytes.begin() + offset, sizeof number);
  return swap_if_little_endian(number);
}

template <std::integral Number>
void append_big_endian(std::string& bytes, std::integral auto value) {
  const Number number = swap_if_little_endian(static_cast<Number>(value));
  bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

}  // namespace ackbridge
