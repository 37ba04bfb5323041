#pragma once

#include <cstring>
#include <memory>
#include <memory_resource>
#include <span>
#include <string_view>
#include <type_traits>

namespace ackbridge {

// Memory that is freed all at once. Views into it stay valid until clear(). One thread at a time.
class Arena {
 public:
  std::string_view copy(std::string_view bytes) {
    if (bytes.empty()) return {};
    return {static_cast<char*>(std::memcpy(memory_.allocate(bytes.size(), 1), bytes.data(), bytes.size())),
            bytes.size()};
  }

  template <class T>
    requires std::is_trivially_destructible_v<T>
  std::span<T> make(size_t count) {
    auto* first = static_cast<T*>(memory_.allocate(count * sizeof(T), alignof(T)));
    std::uninitialized_default_construct_n(first, count);
    return {first, count};
  }

  void clear() { memory_.release(); }

 private:
  std::pmr::monotonic_buffer_resource memory_;
};

}  // namespace ackbridge
