#pragma once

#include <memory>
#include <span>
#include <vector>

#include "route/plan.h"
#include "route/tray.h"

namespace ackbridge::route {

// A route's slots, ready to write to. Shared by its workers.
struct Outlets {
  explicit Outlets(const Plan& plan);

  std::vector<std::unique_ptr<Encoder>> encoders;      // By slot.
  std::vector<std::unique_ptr<Publisher>> publishers;  // By slot; null unless it is direct.
};

// Takes inputs to their verdicts: runs the handler, or forwards, and applies the route's policies.
// One thread at a time, which must have the inputs' lines to itself.
class Runner final : private Emitter {
 public:
  // Without a worker it forwards.
  Runner(const Plan& plan, const Outlets& outlets, std::unique_ptr<Worker> worker);

  // Adds a verdict for each input to `tray`, in order, with the outputs that join it. If a direct
  // slot's broker is away it stops short instead, so that the outage uses up no attempt.
  Status run(std::span<const Input* const> inputs, Tray& tray);

  // How long the handler took in the last run().
  [[nodiscard]] Clock::duration elapsed() const { return elapsed_; }

 private:
  // What one input has published during the call.
  struct Published {
    Outbox outputs;
    std::optional<Error> failure;
  };

  Status forward(std::span<const Input* const> inputs, Tray& tray);
  Status handle(std::span<const Input* const> inputs, Tray& tray);
  Status publish(size_t input, std::span<const Output> block) override;
  void discard() override;
  Status encode(const Input& input, Output output, Outbox& outbox);

  [[nodiscard]] std::optional<Verdict> verdict_without_running(const Input& input) const;
  [[nodiscard]] Verdict judge(const Input& input, const Outcome& outcome) const;
  static void record(Verdict verdict, Tray& tray);

  const Plan& plan_;
  const Outlets& outlets_;
  std::unique_ptr<Worker> worker_;
  Clock::duration elapsed_{};

  std::vector<const Input*> running_;
  std::vector<Outcome> outcomes_;
  std::vector<Published> published_;
  std::vector<Outbox> direct_;  // By slot.
  Arena scratch_;
};

}  // namespace ackbridge::route
