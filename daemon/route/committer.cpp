#include "route/committer.h"

#include "core/json_text.h"
#include "core/log.h"
#include "route/receipt.h"

namespace ackbridge::route {

using namespace std::chrono_literals;

Committer::Committer(const Plan& plan, Crew& crew, Source& source, Sink* sink, Scoreboard& scoreboard)
    : plan_(plan), crew_(crew), source_(source), sink_(sink), scoreboard_(scoreboard) {
  if (sink_ != nullptr) acknowledger_ = std::jthread([this] { acknowledge(); });
  storer_ = std::jthread([this] { store(); });
}

void Committer::join() {
  storer_.join();
  if (acknowledger_.joinable()) acknowledger_.join();
}

void Committer::store() {
  Receipt receipt;
  bool failed = false;
  while (auto tray = crew_.take()) {
    // After a failure nothing later may land, or it would overtake what is delivered again.
    if (failed || settle_failed_) continue;
    Stored stored{std::move(tray), 0, Clock::now()};
    if (sink_ == nullptr) {
      settle(std::move(stored));
      continue;
    }
    // Also for drops and dead letters: run again after a crash, they could end otherwise, and out of order.
    write_receipt(stored.tray->verdicts, receipt.bytes);
    if (!receipt.bytes.empty()) {
      stored.receipt = ++receipt.number;
      if (const Status committed = sink_->commit(stored.tray->outputs, receipt); !committed) {
        failed = true;
        crew_.halt(committed.error());
        continue;
      }
    }
    hand_over(std::move(stored));
  }
  if (sink_ != nullptr) hand_over({});
}

void Committer::hand_over(Stored stored) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return !handed_over_; });
  handed_over_ = std::move(stored);
  changed_.notify_all();
}

void Committer::acknowledge() {
  while (true) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return handed_over_.has_value(); });
    Stored stored = std::move(*handed_over_);
    handed_over_.reset();
    changed_.notify_all();
    lock.unlock();
    if (!stored.tray) return;
    if (!settle_failed_) settle(std::move(stored));
  }
}

void Committer::settle(Stored stored) {
  const Tray& tray = *stored.tray;
  const Outbox* local_outputs = sink_ == nullptr && !tray.outputs.empty() ? &tray.outputs : nullptr;
  if (const Status settled = source_.settle({tray.verdicts, local_outputs, stored.receipt}); !settled) {
    settle_failed_ = true;
    crew_.halt(settled.error());
    return;
  }
  has_settled_ = true;
  count(tray, Clock::now() - stored.started);
  crew_.release(std::move(stored.tray));
}

void Committer::count(const Tray& tray, Clock::duration took) {
  std::array<uint64_t, 5> totals{};
  const auto total = [&](Verdict::Kind kind) -> uint64_t& { return totals[std::to_underlying(kind)]; };
  const Verdict* failure = nullptr;
  for (const Verdict& verdict : tray.verdicts) {
    ++total(verdict.kind);
    if (!verdict.reason.empty() && (failure == nullptr || verdict.kind == Verdict::Kind::dead_letter)) {
      failure = &verdict;
    }
  }

  std::string problem;
  if (failure != nullptr) {
    const char* fate = failure->kind == Verdict::Kind::retry  ? "will be retried"
                       : failure->kind == Verdict::Kind::drop ? "was dropped"
                                                              : "was dead-lettered";
    problem = fmt::format("message {} {}: {}", printable(failure->input->id), fate, failure->reason);
    // At most one line a second: the metrics count them all, and each dead letter keeps its reason.
    const bool is_due = Clock::now() >= next_warning_;
    if (is_due) next_warning_ = Clock::now() + 1s;
    log::write(is_due ? log::Level::warn : log::Level::debug,
               fmt::format("route `{}`: {}", plan_.name(), problem));
  }
  scoreboard_.update([&](Report& report) {
    report.acked += total(Verdict::Kind::ack);
    report.dropped += total(Verdict::Kind::drop);
    report.dead_lettered += total(Verdict::Kind::dead_letter);
    report.retries += total(Verdict::Kind::retry);
    report.commit_seconds.add(took);
    report.alive_at = Clock::now();
    if (!problem.empty()) report.last_error = std::move(problem);
  });
}

}  // namespace ackbridge::route
