#pragma once

#include <jq.h>

#include <ackbridge/context.hpp>
#include <ackbridge/outcome.hpp>
#include <memory>
#include <optional>
#include <string>

#include "value.h"

namespace jq {

// A compiled jq program. One thread at a time.
class Program {
 public:
  // Throws ab::BadOption, with the line at fault.
  explicit Program(const std::string& text);

  // `context` gives `$headers`, and takes what `debug` and `stderr` print. It must last for the run.
  void start(Value body, const ab::Context& context);
  // Empty after the last result, or a failure.
  std::optional<Value> next();
  // Once next() is empty: what an uncaught error or `halt_error` makes of the input.
  std::optional<ab::Outcome> failure();

 private:
  std::unique_ptr<jq_state, void (*)(jq_state*)> state_;
  bool reads_headers_;
  std::optional<std::string> error_;
};

}  // namespace jq
