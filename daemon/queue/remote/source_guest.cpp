#include <algorithm>
#include <mutex>

#include "core/json_text.h"
#include "queue/remote/guest.h"

namespace ackbridge::queue::remote {
namespace {

using namespace std::chrono_literals;

constexpr size_t read_count_max = 100'000;
constexpr size_t read_bytes_max = size_t{16} << 20;
constexpr size_t lent_bytes_max = size_t{256} << 20;
constexpr Millis wait_max = 2s;
constexpr Millis duration_max = 24h * 3650;

class SourceGuest final : public Guest {
 public:
  SourceGuest(Broker& queue, std::string name) : queue_(queue), name_(std::move(name)) {}

  Result<std::string> answer(Text call, Text packed) override {
    if (call == "settle") {
      const std::lock_guard lock(committer_);
      return serve<std::vector<WireVerdict>, std::vector<Record>, uint64_t>(
          packed, [&](const auto&... arguments) { return settle(arguments...); });
    }
    const bool is_readers = call == "read" || call == "adopt" || call == "close";
    const std::lock_guard lock(is_readers ? reader_ : keeper_);
    if (call == "open" && !source_) {
      return serve<Subscription, Destinations, Text>(packed,
                                                     [&](auto&... arguments) { return open(arguments...); });
    }
    if (call == "read") {
      return serve<size_t, size_t, Millis>(packed, [&](auto... arguments) { return read(arguments...); });
    }
    if (call == "revoke") return serve<Text>(packed, [&](Text name) { return source_->revoke(name); });
    if (call == "adopt") return serve<Text>(packed, [&](Text name) { return source_->adopt(name); });
    if (call == "forget") return serve<Text>(packed, [&](Text name) { return source_->forget(name); });
    if (call == "close") return serve<>(packed, [&] { return source_->close(); });
    if (call == "renew") return serve<>(packed, [&] { return source_->renew(); });
    if (call == "holders") return serve<>(packed, [&] { return source_->holders(); });
    if (call == "survey") return serve<>(packed, [&] { return source_->survey(); });
    if (call == "progress") return serve<>(packed, [&] { return source_->progress(); });
    if (call == "all_acknowledged") {
      return serve<std::vector<Position>>(packed,
                                          [&](const auto& all) { return source_->all_acknowledged(all); });
    }
    return unknown(call);
  }

 private:
  Result<Tenure> open(Subscription& subscription, Destinations& local, Text destination) {
    RETURN_IF_FAILED(check_destinations(local));
    subscription.needs_body = false;
    subscription.lease = std::clamp(subscription.lease, Millis(1), duration_max);
    local_ = std::move(local);
    source_ = queue_.make_source(subscription, local_);
    return source_->open(name_, destination);
  }

  Result<std::vector<WireInput>> read(size_t count_max, size_t bytes_max, Millis wait) {
    if (lent_bytes_ > lent_bytes_max) return fail(Fault::rejected, "too many inputs are unsettled");
    VALUE_OR_RETURN(batch, source_->read(std::clamp<size_t>(count_max, 1, read_count_max),
                                         std::clamp<size_t>(bytes_max, 1, read_bytes_max),
                                         std::clamp(wait, 0ms, wait_max)));
    std::vector<WireInput> inputs;
    inputs.reserve(batch->inputs.size());
    for (Input& input : batch->inputs) {
      Line& line = *input.line;
      const bool begins_line = line.first == nullptr;
      (begins_line ? line.first : line.last->next) = &input;
      line.last = &input;
      inputs.push_back(
          {begins_line ? input.key : "", input.id, input.position, input.failures, input.message.payload});
    }
    if (inputs.empty()) return inputs;
    batch->unsettled = inputs.size();
    lent_bytes_ += batch->bytes;
    last_read_ = std::move(batch);
    const std::lock_guard lock(lent_mutex_);
    lent_.emplace(std::exchange(delivered_, delivered_ + inputs.size()), last_read_);
    return inputs;
  }

  Status settle(std::span<const WireVerdict> wire, std::span<const Record> records, uint64_t receipt) {
    if (std::exchange(is_broken_, true)) return fail(Fault::fenced, "an earlier settlement has failed");
    VALUE_OR_RETURN(outputs, to_outbox(records, local_));
    std::vector<std::shared_ptr<Batch>> finished;  // Needed until the source has settled.
    std::vector<Verdict> verdicts;
    verdicts.reserve(wire.size());
    {
      const std::lock_guard lock(lent_mutex_);
      for (const WireVerdict& verdict : wire) {
        const Input* input = take_in_turn(verdict, finished);
        if (input == nullptr)
          return fail(Fault::rejected, "a verdict is out of turn, or names no unsettled input");
        verdicts.push_back({input, verdict.kind, verdict.failures,
                            std::clamp(verdict.delay, 0ms, duration_max), printable(verdict.reason, 4000)});
      }
    }
    RETURN_IF_FAILED(source_->settle({verdicts, &outputs, receipt}));
    is_broken_ = false;
    return {};
  }

  const Input* take_in_turn(const WireVerdict& verdict, std::vector<std::shared_ptr<Batch>>& finished) {
    auto lent = lent_.upper_bound(verdict.input);
    if (lent == lent_.begin()) return nullptr;
    auto& [first_number, batch] = *--lent;
    if (verdict.input - first_number >= batch->inputs.size()) return nullptr;
    const Input& input = batch->inputs[verdict.input - first_number];
    Line& line = *input.line;
    if (line.first != &input || verdict.kind > Verdict::Kind::hold ||
        line.halted != (verdict.kind == Verdict::Kind::hold)) {
      return nullptr;
    }
    line.first = input.next;
    line.halted |= verdict.kind == Verdict::Kind::retry;
    if (--batch->unsettled == 0) {
      lent_bytes_ -= batch->bytes;
      finished.push_back(std::move(lent_.extract(lent).mapped()));
    }
    return &input;
  }

  Broker& queue_;
  const std::string name_;
  Destinations local_;
  std::unique_ptr<Source> source_;
  // One for each of the threads that a Source expects.
  std::mutex reader_;
  std::mutex committer_;
  std::mutex keeper_;
  bool is_broken_ = false;

  std::shared_ptr<Batch> last_read_;  // Kept while its reply is being packed.
  std::mutex lent_mutex_;
  std::map<uint64_t, std::shared_ptr<Batch>> lent_;  // By the number of its first input.
  uint64_t delivered_ = 0;
  std::atomic<size_t> lent_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Guest> make_source_guest(Broker& queue, std::string name) {
  return std::make_unique<SourceGuest>(queue, std::move(name));
}

}  // namespace ackbridge::queue::remote
