// Handlers that crash or hang. A thread can be neither stopped nor trusted after a crash, so the daemon
// notes which inputs it was running, and replaces itself with a new process that inherits the notes.
// There the run counts as failed. A kill from outside leaves no note, and so uses up no attempt.
#pragma once

#include <span>

#include "core/broker.h"

namespace ackbridge::route::incidents {

// Reads the notes that an earlier process left and catches fatal signals. Call it before any thread starts.
// Returns whether this is a start that restart() has made.
bool install(char** arguments);

// Starts this program anew, with the same arguments.
[[noreturn]] void restart();

// With the epoch in it, a note does not meet the same position again after a replay.
[[nodiscard]] uint64_t origin_of(const Subscription& route, std::string_view epoch);
// Sets the batch's origin, and the precedent of each input whose last run was noted.
void mark(Batch& batch, uint64_t origin);

void note_hang(std::span<const Input* const> inputs);

// While one exists, a fatal signal or exit() on this thread is blamed on `inputs`.
class Blame {
 public:
  explicit Blame(std::span<const Input* const> inputs);
  ~Blame();
  Blame(const Blame&) = delete;
  Blame& operator=(const Blame&) = delete;
};

// Lets this thread handle the signal that follows a stack overflow.
void prepare_thread();

}  // namespace ackbridge::route::incidents
