// One function, and one file, for each command. Each returns the exit status.
#pragma once

#include <string>

namespace ackbridge::cli {

inline constexpr int exit_failure = 1;
inline constexpr int exit_usage = 2;
inline constexpr int exit_config = 78;

// The command line. A command reads only what main() offers for it.
struct Arguments {
  char** raw = nullptr;
  std::string config;
  bool json = false;
  bool connect = false;
  bool forget_destination = false;
};

int run(const Arguments& arguments);
int check(const Arguments& arguments);

}  // namespace ackbridge::cli
