#pragma once

#include <sys/types.h>

#include <atomic>
#include <csignal>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "support/wait.h"

namespace ackbridge::test {

struct Command {
  std::vector<std::string> arguments;    // The first is looked up on the PATH.
  std::vector<std::string> environment;  // NAME=value, on top of this program's.
  std::string folder;                    // The working folder, if not this program's.
  std::string input;
  int end_signal = SIGKILL;  // Sent when the Process is destroyed, or this program dies.
};

// A child process. Any thread.
class Process {
 public:
  explicit Process(const Command& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] pid_t pid() const { return pid_; }
  [[nodiscard]] bool running() const { return status_ < 0; }
  void signal(int number) const;
  // The exit status, or 128 plus the signal that ended it. Throws if it outlasts `limit`.
  int wait(Millis limit = patience) const;
  int stop(int signal_number) const;

  // All that it has written so far.
  [[nodiscard]] std::string output() const;
  [[nodiscard]] std::string errors() const;

  // While it runs.
  [[nodiscard]] size_t peak_memory_bytes() const;
  [[nodiscard]] size_t memory_bytes() const;
  [[nodiscard]] double cpu_seconds() const;  // Its children's included.

 private:
  int output_;
  int errors_;
  int end_signal_;
  std::atomic<pid_t> pid_ = 0;
  std::atomic<int> status_ = -1;
  std::jthread parent_;
};

struct Finished {
  int status;
  std::string output;
  std::string errors;
};

Finished run(const Command& command, Millis limit = patience);

}  // namespace ackbridge::test
