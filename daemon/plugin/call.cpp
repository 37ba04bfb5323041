#include "plugin/call.h"

#include <algorithm>
#include <array>

#include "core/json_text.h"

namespace ackbridge::plugin {
namespace {

constexpr size_t reason_bytes_max = 2000;
constexpr Millis delay_max = std::chrono::days(365);

// Indexed by ab_outcome and ab_level.
constexpr std::array outcome_kinds = {Outcome::Kind::ack,         Outcome::Kind::drop,
                                      Outcome::Kind::retry,       Outcome::Kind::dead_letter,
                                      Outcome::Kind::undecodable, Outcome::Kind::error};
constexpr std::array log_levels = {log::Level::debug, log::Level::info, log::Level::warn, log::Level::error};

// A member function of Call, as a function of the C interface.
template <auto member, class... Arguments>
auto entry(ab_call* call, Arguments... arguments) noexcept {
  return (static_cast<Call*>(call)->*member)(arguments...);
}

}  // namespace

const ab_host Call::functions = {
    .struct_size = sizeof(ab_host),
    .settle = entry<&Call::settle>,
    .fail = [](ab_call* call, ab_bytes reason) { static_cast<Call*>(call)->fail(view(reason)); },
    .refuse_option = entry<&Call::refuse_option>,
    .last_error = entry<&Call::last_error>,
    .log = entry<&Call::write_log>,
    .publish = entry<&Call::publish>,
    .begin = entry<&Call::begin>,
    .add = entry<&Call::add>,
    .commit = entry<&Call::commit>,
    .abort = entry<&Call::abort>,
    .parse_json = entry<&Call::parse_json>,
    .quote_json = entry<&Call::quote_json>,
    .is_utf8 = [](ab_bytes bytes) -> int { return is_utf8(view(bytes)); },
};

Call::Call(std::string route, const std::vector<std::string>& slots)
    : ab_call{&functions}, route_(std::move(route)), slots_(slots) {}

std::optional<Refusal> Call::handle(const ab_handler& handler, void* worker,
                                    std::span<const Input* const> inputs, std::span<Outcome> outcomes,
                                    Emitter& emitter, size_t first) {
  inputs_ = inputs;
  outcomes_ = outcomes;
  emitter_ = &emitter;
  first_ = first;
  lend_inputs();
  auto failure =
      run([&](ab_call* call) { handler.handle(call, worker, lent_pointers_.data(), inputs.size()); });

  transactions_.discard_open([&](const Transaction& open) {
    log::warn(
        "{}: a transaction on slot `{}` was neither committed nor aborted; its {} outputs are discarded",
        subject(open.input), slots_[open.slot], open.size());
  });
  for (size_t input = 0; input < inputs.size(); ++input) conclude(input);
  documents_.clear();
  inputs_ = {};
  return failure;
}

void Call::lend_inputs() {
  size_t header_count = 0;
  for (const Input* input : inputs_) header_count += input->message.headers.size();
  lent_headers_.resize(header_count);
  lent_inputs_.resize(inputs_.size());
  lent_pointers_.resize(inputs_.size());
  progress_.resize(inputs_.size());

  ab_header* next_header = lent_headers_.data();
  for (size_t index = 0; index < inputs_.size(); ++index) {
    const Input& input = *inputs_[index];
    lent_inputs_[index] = {.struct_size = sizeof(ab_input),
                           .attempt = input.failures + 1,
                           .body = lend(input.message.body),
                           .headers = next_header,
                           .header_count = input.message.headers.size(),
                           .id = lend(input.id),
                           .key = lend(input.key)};
    for (const Field& header : input.message.headers)
      *next_header++ = {lend(header.name), lend(header.value)};
    lent_pointers_[index] = &lent_inputs_[index];
  }
}

void Call::conclude(size_t input) {
  Progress& progress = progress_[input];
  Outcome& outcome = outcomes_[input];
  if (!std::exchange(progress.settled, false)) {
    outcome = {.kind = Outcome::Kind::error, .reason = "the handler gave this message no outcome"};
  }
  if (progress.fault.empty()) return;
  if (outcome.kind != Outcome::Kind::dead_letter)
    outcome = {.kind = Outcome::Kind::dead_letter, .reason = progress.fault};
  progress.fault.clear();
}

std::string Call::subject(size_t input) const {
  if (input >= inputs_.size()) return fmt::format("route `{}`", route_);
  return fmt::format("route `{}`: message {}", route_, printable(inputs_[input]->id));
}

void Call::fail(std::string_view reason) { refuse_option({}, 0, lend(reason)); }

void Call::refuse_option(ab_bytes option, uint32_t line, ab_bytes reason) {
  if (failure_) return;
  failure_ = {
      reason.size == 0 ? "the handler failed without a reason" : printable(view(reason), reason_bytes_max),
      std::string(view(option)), static_cast<int>(std::min<uint32_t>(line, INT32_MAX / 2))};
}

// Going on would lose outputs that the handler believes it has published.
bool Call::misuse(std::string_view mistake) {
  last_error_ = fmt::format("the handler {}", mistake);
  fail(last_error_);
  return false;
}

bool Call::check_input(size_t input) {
  return input < inputs_.size() || misuse("named an input that this call does not have");
}

bool Call::check_slot(size_t input, size_t slot) {
  return check_input(input) && (slot < slots_.size() || misuse("named a slot that it does not declare"));
}

bool Call::check_output(const ab_output* output) {
  return (output != nullptr && output->struct_size >= sizeof(ab_output)) ||
         misuse("gave an output without its `struct_size`");
}

Transaction* Call::find_open(ab_txn txn) {
  Transaction* const open = transactions_.find(txn);
  if (open == nullptr) misuse("used a transaction that was already committed, aborted or moved from");
  return open;
}

bool Call::reject(size_t input, size_t slot, std::string_view fault) {
  last_error_ =
      fmt::format("slot `{}` cannot store an output: {}", slots_[slot], printable(fault, reason_bytes_max));
  if (progress_[input].fault.empty()) progress_[input].fault = last_error_;
  return false;
}

bool Call::emit(size_t input, std::span<const Output> block) {
  Status status = emitter_->publish(first_ + input, block);
  if (!status) last_error_ = std::move(status.error().message);
  return status.has_value();
}

void Call::settle(size_t input, ab_outcome kind, int64_t delay_ms, ab_bytes reason) {
  const bool is_known = kind < outcome_kinds.size() || misuse("gave an unknown outcome");
  if (!is_known || !check_input(input)) return;
  progress_[input].settled = true;
  Outcome& outcome = outcomes_[input];
  outcome.kind = outcome_kinds[kind];
  outcome.delay.reset();
  if (kind == AB_RETRY && delay_ms >= 0) outcome.delay = std::min(Millis(delay_ms), delay_max);
  outcome.reason.clear();
  if (reason.size != 0) outcome.reason = printable(view(reason), reason_bytes_max);
}

ab_bytes Call::last_error() { return lend(last_error_); }

void Call::write_log(size_t input, ab_level level, ab_bytes text) {
  log::write(log_levels[std::min<size_t>(level, log_levels.size() - 1)],
             fmt::format("{}: {}", subject(input), view(text)));
}

int Call::publish(size_t input, size_t slot, const ab_output* output) {
  if (!check_slot(input, slot) || !check_output(output)) return 0;
  if (output->fault.size != 0) return reject(input, slot, view(output->fault));
  output_headers_.clear();
  for (const ab_header& header : std::span(output->headers, output->header_count)) {
    output_headers_.push_back({view(header.name), view(header.value)});
  }
  const Output single{static_cast<uint32_t>(slot),
                      {view(output->body), output_headers_},
                      view(output->id),
                      view(output->partition)};
  return emit(input, {&single, 1});
}

ab_txn Call::begin(size_t input, size_t slot) {
  return check_slot(input, slot) ? transactions_.begin(input, static_cast<uint32_t>(slot)) : 0;
}

int Call::add(ab_txn txn, const ab_output* output) {
  Transaction* const open = find_open(txn);
  if (open == nullptr || !check_output(output)) return 0;
  open->add(*output);
  if (!open->fault.empty()) last_error_ = open->fault;
  return open->fault.empty();
}

int Call::commit(ab_txn txn) {
  Transaction* const open = find_open(txn);
  if (open == nullptr) return 0;
  const bool stored =
      open->fault.empty() ? emit(open->input, open->outputs()) : reject(open->input, open->slot, open->fault);
  transactions_.spend(txn);
  return stored;
}

int Call::abort(ab_txn txn) {
  if (find_open(txn) == nullptr) return 0;
  transactions_.spend(txn);
  return 1;
}

const ab_json* Call::parse_json(ab_bytes text) {
  auto document = documents_.parse(view(text));
  if (!document) last_error_ = std::move(document.error().message);
  return document.value_or(nullptr);
}

ab_bytes Call::quote_json(ab_bytes text) {
  quoted_.clear();
  if (is_utf8(view(text))) append_json_string(quoted_, view(text));
  return lend(quoted_);
}

}  // namespace ackbridge::plugin
