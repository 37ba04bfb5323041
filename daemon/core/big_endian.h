#pragma once

#include <boost/endian/conversion.hpp>
#include <string>
#include <string_view>

namespace ackbridge::redis {

// `bytes` must reach that far.
template <class Number>
Number big_endian_at(std::string_view bytes, size_t offset) {
  return boost::endian::endian_load<Number, sizeof(Number), boost::endian::order::big>(
      reinterpret_cast<const unsigned char*>(bytes.begin()) + offset);
}

template <class Number>
void append_big_endian(std::string& bytes, size_t value) {
  const Number number = boost::endian::native_to_big(static_cast<Number>(value));
  bytes.append(reinterpret_cast<const char*>(&number), sizeof(number));
}

}  // namespace ackbridge::redis
