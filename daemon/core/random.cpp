#include "core/random.h"

#include <fmt/format.h>

#include <random>

namespace ackbridge {

std::string random_token() {
  std::random_device device;
  return fmt::format("{:08x}{:08x}", device(), device());
}

}  // namespace ackbridge
