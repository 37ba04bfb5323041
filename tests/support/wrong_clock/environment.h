#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "support/files.h"

namespace ackbridge::test {

// For a program whose wall clock is off by `error`. The kernel's stays right, so each of its waits for a
// time of day also sees the clock step back by that much. Needs the target `wrong_clock`.
inline std::vector<std::string> wrong_clock_environment(std::chrono::seconds error) {
  return {"LD_PRELOAD=" + build_path("tests/support/wrong_clock/libwrong_clock.so"),
          "CLOCK_ERROR_SECONDS=" + std::to_string(error.count()), "ASAN_OPTIONS=verify_asan_link_order=0"};
}

}  // namespace ackbridge::test
