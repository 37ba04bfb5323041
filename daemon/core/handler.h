// A handler as a route sees it. daemon/plugin implements these on top of the C ABI.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/clock.h"
#include "core/message.h"
#include "core/result.h"

namespace ackbridge {

struct Outcome {
  enum class Kind : uint8_t {
    ack,
    drop,
    retry,
    dead_letter,
    undecodable,  // Goes to `on_failure.decode`.
    error,        // Goes to `on_failure.error`.
  };

  Kind kind = Kind::ack;
  std::optional<Millis> delay;  // For `retry`, in place of the route's back-off.
  std::string reason;
};

// Takes a handler's outputs during one call.
class Emitter {
 public:
  virtual ~Emitter() = default;
  // Publishes `block`, all or nothing, for the call's input number `input`. The outputs are of one slot,
  // and are copied. The route remembers a failure, so a handler that ignores it loses nothing.
  virtual Status publish(size_t input, std::span<const Output> block) = 0;
  // Forgets what this call has published so far, and how that went. Direct sends stay sent.
  virtual void discard() = 0;
};

// A handler's state for one worker. It is made, called and destroyed on that worker's thread.
class Worker {
 public:
  virtual ~Worker() = default;
  // Sets one outcome for each input. Never throws.
  virtual void handle(std::span<const Input* const> inputs, std::span<Outcome> outcomes,
                      Emitter& emitter) = 0;
};

// A handler bound to one route's options.
class Handler {
 public:
  virtual ~Handler() = default;
  // `Output::slot` indexes this list.
  [[nodiscard]] virtual const std::vector<std::string>& slots() const = 0;
  // The most inputs that one call takes; 1 unless it is a batch handler.
  [[nodiscard]] virtual size_t batch_max() const = 0;
  // Runs the handler's set-up. Any thread. The route tries again later if it fails.
  virtual Result<std::unique_ptr<Worker>> make_worker() = 0;
};

}  // namespace ackbridge
