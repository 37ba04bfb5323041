#pragma once

#include <unistd.h>

#include <string>
#include <utility>

namespace ackbridge::plugin {

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  explicit operator bool() const { return number_ >= 0; }
  [[nodiscard]] int get() const { return number_; }
  [[nodiscard]] std::string path() const { return "/proc/self/fd/" + std::to_string(number_); }
  int release() { return std::exchange(number_, -1); }

 private:
  int number_;
};

}  // namespace ackbridge::plugin
