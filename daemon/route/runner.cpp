#include "route/runner.h"

#include <algorithm>
#include <utility>

#include "core/json_text.h"
#include "route/incidents.h"
#include "route/precedent.h"
#include "route/selector.h"
#include "route/trace_context.h"

namespace ackbridge::route {
namespace {

constexpr size_t reason_bytes_max = 2000;

Millis backoff(const Policy& policy, uint32_t failures) {
  Millis delay = policy.backoff;
  for (uint32_t doubled = 1; doubled < std::min(failures, 64U) && delay < policy.backoff_max; ++doubled)
    delay *= 2;
  return std::min(delay, policy.backoff_max);
}

Outcome::Kind apply(OnFailure policy) {
  switch (policy) {
    case OnFailure::retry:
      return Outcome::Kind::retry;
    case OnFailure::drop:
      return Outcome::Kind::drop;
    case OnFailure::dead_letter:
      return Outcome::Kind::dead_letter;
  }
  std::unreachable();
}

bool is_held(const Input& input) { return input.line != nullptr && input.line->halted; }

bool must_run(const Input& input) {
  return input.fault.empty() &&
         (input.precedent == nullptr || input.precedent->kind == Precedent::Kind::suspect);
}

}  // namespace

Outlets::Outlets(const Plan& plan) {
  for (const Slot& slot : plan.slots) {
    encoders.push_back(slot.broker->make_encoder(slot.destination));
    publishers.push_back(slot.direct ? slot.broker->make_publisher(plan.destinations(slot.broker.get(), true))
                                     : nullptr);
  }
}

Runner::Runner(const Plan& plan, const Outlets& outlets, std::unique_ptr<Worker> worker)
    : plan_(plan), outlets_(outlets), worker_(std::move(worker)), direct_(plan.slots.size()) {}

Status Runner::run(std::span<const Input* const> inputs, Tray& tray) {
  elapsed_ = {};
  Status status = worker_ ? handle(inputs, tray) : forward(inputs, tray);
  scratch_.clear();
  return status;
}

Status Runner::forward(std::span<const Input* const> inputs, Tray& tray) {
  const auto outbox_of = [&](uint32_t slot) -> Outbox& {
    return plan_.slots[slot].direct ? direct_[slot] : tray.outputs;
  };
  for (Outbox& outbox : direct_) outbox.clear();
  const size_t verdicts_before = tray.verdicts.size();
  const size_t outputs_before = tray.outputs.size();

  for (const Input* input : inputs) {
    if (auto verdict = verdict_without_running(*input)) {
      record(std::move(*verdict), tray);
      continue;
    }
    Status encoded;
    uint32_t slot = 0;
    while (slot < plan_.slots.size() && (encoded = encode(*input, {slot, input->message}, outbox_of(slot))))
      ++slot;
    if (encoded) [[likely]] {
      tray.verdicts.push_back({input});
      continue;
    }
    while (slot-- > 0) outbox_of(slot).truncate(outbox_of(slot).size() - 1);
    record(judge(*input, {.kind = Outcome::Kind::dead_letter, .reason = encoded.error().message}), tray);
  }

  for (size_t slot = 0; slot < direct_.size(); ++slot) {
    if (direct_[slot].empty()) continue;
    if (Status sent = outlets_.publishers[slot]->send(direct_[slot]); !sent) {
      tray.verdicts.resize(verdicts_before);
      tray.outputs.truncate(outputs_before);
      return sent;
    }
  }
  return {};
}

Status Runner::handle(std::span<const Input* const> inputs, Tray& tray) {
  running_.clear();
  for (const Input* input : inputs) {
    if (must_run(*input) && !is_held(*input)) running_.push_back(input);
  }
  if (!running_.empty()) {
    outcomes_.assign(running_.size(), {});
    if (published_.size() < running_.size()) published_.resize(running_.size());
    discard();
    const incidents::Blame blame(running_);
    const auto started = Clock::now();
    worker_->handle(running_, outcomes_, *this);
    elapsed_ = Clock::now() - started;
  }

  size_t next_run = 0;
  for (const Input* input : inputs) {
    const size_t run = next_run;
    if (run < running_.size() && running_[run] == input) ++next_run;
    // In a batch, an input that has run is still held if an earlier one of its line is retried.
    if (auto verdict = verdict_without_running(*input)) {
      record(std::move(*verdict), tray);
      continue;
    }

    Outcome& outcome = outcomes_[run];
    const auto& [outputs, failure] = published_[run];
    if (failure && outcome.kind != Outcome::Kind::dead_letter) {
      if (failure->fault != Fault::rejected && outcome.kind != Outcome::Kind::drop)
        return std::unexpected(*failure);
      if (failure->fault == Fault::rejected)
        outcome = {.kind = Outcome::Kind::dead_letter, .reason = failure->message};
    }
    if (elapsed_ > plan_.policy.timeout) {
      outcome = {.kind = Outcome::Kind::error,
                 .reason = fmt::format("the handler took longer than its timeout of {} ms",
                                       plan_.policy.timeout.count())};
    }
    // Not by the verdict: a failed run that `on_failure` drops must publish nothing.
    if (outcome.kind == Outcome::Kind::ack || outcome.kind == Outcome::Kind::drop)
      tray.outputs.append(outputs);
    record(judge(*input, outcome), tray);
  }
  return {};
}

Status Runner::publish(size_t input, std::span<const Output> block) {
  if (block.empty()) return {};
  Published& published = published_[input];
  const uint32_t slot = block.front().slot;
  Publisher* const publisher = outlets_.publishers[slot].get();
  Outbox& outbox = publisher != nullptr ? direct_[slot] : published.outputs;
  if (publisher != nullptr) outbox.clear();

  const size_t size_before = outbox.size();
  Status status;
  for (Output output : block) {
    output.ordinal = static_cast<uint32_t>(outbox.size());
    output.message.headers = with_trace_context(output.message.headers, running_[input]->message, scratch_);
    if (status) status = encode(*running_[input], output, outbox);
    if (const size_t limit = outlets_.encoders[slot]->bytes_max(); status && outbox.bytes().size() > limit) {
      status = fail(Fault::rejected, "the outputs of one input exceed the limit of {} MiB", limit >> 20);
    }
  }
  if (status && publisher != nullptr) status = publisher->send(outbox);
  if (!status) {
    outbox.truncate(size_before);
    if (!published.failure) published.failure = status.error();
  }
  return status;
}

void Runner::discard() {
  for (Published& published : std::span(published_).first(running_.size())) {
    published.outputs.clear();
    published.failure.reset();
  }
}

Status Runner::encode(const Input& input, Output output, Outbox& outbox) {
  const Slot& slot = plan_.slots[output.slot];
  output.input = &input;
  const auto refuse = [&](const Error& error) {
    return fail(Fault::rejected, "slot `{}` cannot store an output: {}", slot.name, error.message);
  };
  if (!slot.partitioned) {
    output.partition = {};
  } else if (slot.partition_by) {
    const auto selected = select(*slot.partition_by, output.message, scratch_);
    if (!selected) return refuse(selected.error());
    output.partition = *selected;
  } else if (!slot.partition.empty()) {
    output.partition = slot.partition;
  } else if (output.partition.empty()) {
    output.partition = input.key;
  }
  if (slot.partitioned && output.partition.empty()) output.partition = default_partition;

  if (const Status added = outbox.add(output, *outlets_.encoders[output.slot]); !added)
    return refuse(added.error());
  return {};
}

std::optional<Verdict> Runner::verdict_without_running(const Input& input) const {
  if (is_held(input)) return Verdict{&input, Verdict::Kind::hold, input.failures};
  if (must_run(input)) [[likely]]
    return std::nullopt;
  if (input.precedent == nullptr || input.precedent->kind == Precedent::Kind::suspect) {
    return judge(input, {.kind = Outcome::Kind::undecodable, .reason = std::string(input.fault)});
  }
  const Precedent& precedent = *input.precedent;
  switch (precedent.kind) {
    case Precedent::Kind::acked:
      return Verdict{&input, Verdict::Kind::ack};
    case Precedent::Kind::dropped:
      return Verdict{&input, Verdict::Kind::drop};
    case Precedent::Kind::dead_lettered:
      return Verdict{
          &input, Verdict::Kind::dead_letter, precedent.failures, {}, std::string(precedent.reason)};
    default:
      return judge(input, {.kind = Outcome::Kind::error, .reason = std::string(precedent.reason)});
  }
}

Verdict Runner::judge(const Input& input, const Outcome& outcome) const {
  if (outcome.kind == Outcome::Kind::ack) [[likely]]
    return {&input};
  const Policy& policy = plan_.policy;
  Outcome::Kind kind = outcome.kind;
  if (kind == Outcome::Kind::undecodable) kind = apply(policy.on_decode);
  if (kind == Outcome::Kind::error) kind = apply(policy.on_error);

  Verdict verdict{&input, Verdict::Kind::dead_letter, input.failures + 1};
  verdict.reason = printable(outcome.reason, reason_bytes_max);
  if (kind == Outcome::Kind::drop) {
    verdict.kind = Verdict::Kind::drop;
    return verdict;
  }
  if (kind == Outcome::Kind::retry && verdict.failures < policy.attempts) {
    verdict.kind = Verdict::Kind::retry;
    verdict.delay = std::max(outcome.delay.value_or(backoff(policy, verdict.failures)), Millis{0});
  }
  if (verdict.reason.empty()) {
    verdict.reason =
        kind == Outcome::Kind::retry ? "the handler asked for a retry" : "the handler gave no reason";
  }
  return verdict;
}

void Runner::record(Verdict verdict, Tray& tray) {
  if (Line* line = verdict.input->line) {
    line->halted |= verdict.kind == Verdict::Kind::retry ||
                    (verdict.kind == Verdict::Kind::dead_letter && line->ends_at_dead_letter);
  }
  tray.verdicts.push_back(std::move(verdict));
}

}  // namespace ackbridge::route
