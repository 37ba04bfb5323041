#include "route/crew.h"

#include <algorithm>
#include <atomic>

#include "route/incidents.h"

namespace ackbridge::route {
namespace {

using namespace std::chrono_literals;

constexpr size_t flight_bytes_max = size_t{8} << 20;  // Of inputs, and again of outputs.
// A slow handler gets little more than it can finish, which leaves the rest to other daemons.
constexpr double read_ahead_seconds = 0.05;
// While workers are busy, how long a finished input waits for others to share its commit.
constexpr auto linger = 1ms;
// Below this, a second worker costs more in contention than it gains.
constexpr double quick_seconds = 4e-6;
// The routes that work off a backlog share this between their reads, so that hundreds of them stay small.
constexpr size_t shared_read_bytes = size_t{16} << 20;
std::atomic<size_t> crews_with_backlog = 0;

size_t read_share() { return shared_read_bytes / std::max<size_t>(crews_with_backlog, 1); }

}  // namespace

Crew::Crew(const Plan& plan, const Outlets& outlets)
    : plan_(plan),
      outlets_(outlets),
      batch_max_(plan.batch_max()),
      finished_max_(batch_max_ * (plan.crosses_brokers() ? 3 : 2)),
      agenda_(plan.source.workers, plan.handler ? plan.handler->batch_max() : 1) {
  if (!plan.handler) forwarder_.emplace(plan, outlets, nullptr);
}

Crew::~Crew() { dismiss(); }

Status Crew::start() {
  Lock lock(mutex_);
  if (forwarder_ || !desks_.empty()) return {};
  dismissed_ = false;
  setting_up_ = plan_.source.workers;
  for (size_t count = 0; count < plan_.source.workers; ++count) {
    Desk& desk = desks_.emplace_back();
    desk.thread = std::jthread([this, &desk] { work(desk); });
  }
  for_reader_.wait(lock, [&] { return setting_up_ == 0; });
  const auto failure = std::exchange(failure_, std::nullopt);
  lock.unlock();
  if (!failure) return {};
  dismiss();
  return std::unexpected(*failure);
}

void Crew::dismiss() {
  Lock lock(mutex_);
  dismissed_ = true;
  for_workers_.notify_all();
  const auto leaving = std::exchange(desks_, {});
  lock.unlock();
}

void Crew::work(Desk& desk) {
  incidents::prepare_thread();
  auto worker = plan_.handler->make_worker();
  {
    const Lock lock(mutex_);
    if (!worker) failure_ = worker.error();
    if (--setting_up_ == 0) for_reader_.notify_one();
  }
  if (!worker) return;
  Runner runner(plan_, outlets_, std::move(*worker));
  serve(desk, runner);
}

void Crew::serve(Desk& desk, Runner& runner) {
  Tray finished;
  Lock lock(mutex_);
  while (can_start() || wait_for_work(lock)) {
    const bool reader_waits = !has_room();
    agenda_.take(desk.call);
    ++desk.calls;
    ++running_;
    if (sleeping_ > 0 && !deputy_waits_ && agenda_.has_ready()) for_workers_.notify_one();
    if (agenda_.size() == 0 || (reader_waits && has_room())) for_reader_.notify_one();

    lock.unlock();
    const Status status = runner.run(desk.call, finished);
    lock.lock();

    if (runner.elapsed() != Clock::duration{}) {
      handler_seconds_.add(runner.elapsed());
      const double seconds = std::chrono::duration<double>(runner.elapsed()).count();
      seconds_per_input_ += (seconds / static_cast<double>(desk.call.size()) - seconds_per_input_) / 8;
    }
    --running_;
    agenda_.finish(desk.call);
    desk.call.clear();
    if (!status) halt_locked(status.error());
    deposit(finished);
  }
}

bool Crew::wait_for_work(Lock& lock) {
  ++sleeping_;
  if (has_room()) for_reader_.notify_one();
  while (!dismissed_) {
    for_workers_.wait(lock, [&] { return dismissed_ || (can_start() && (!deputy_waits_ || running_ == 0)); });
    if (dismissed_ || running_ == 0 || seconds_per_input_ > quick_seconds) break;
    // One worker keeps up with a quick handler. A deputy joins it if a call turns out to be slow.
    deputy_waits_ = true;
    const auto calls = [&] {
      return std::ranges::fold_left(desks_, uint64_t{0},
                                    [](uint64_t sum, const Desk& desk) { return sum + desk.calls; });
    };
    const uint64_t calls_before = calls();
    for_workers_.wait_for(lock, linger);
    deputy_waits_ = false;
    if (can_start() && calls() - calls_before < 50) break;
  }
  --sleeping_;
  return !dismissed_;
}

void Crew::deposit(Tray& finished) {
  const bool was_empty = trays_.empty();
  const size_t trays_before = trays_.size();
  if (!finished.verdicts.empty()) {
    finished_ += finished.verdicts.size();
    output_bytes_ += finished.outputs.bytes().size();
    if (was_empty || is_full(*trays_.back()) ||
        trays_.back()->verdicts.size() + finished.verdicts.size() > batch_max_ ||
        trays_.back()->outputs.bytes().size() + finished.outputs.bytes().size() > batch_bytes_max) {
      trays_.push_back(std::make_unique<Tray>());
    }
    Tray& tray = *trays_.back();
    if (forwarder_ && tray.verdicts.empty()) {
      std::swap(tray, finished);
    } else {
      std::ranges::move(finished.verdicts, std::back_inserter(tray.verdicts));
      tray.outputs.append(finished.outputs);
    }
    finished.clear();
  }
  if (was_empty || trays_.size() > trays_before || is_resting() || is_full(*trays_.back()))
    for_committer_.notify_one();
}

void Crew::note_backlog(bool has_backlog) {
  if (std::exchange(has_backlog_, has_backlog) == has_backlog) return;
  has_backlog ? ++crews_with_backlog : --crews_with_backlog;
}

size_t Crew::read_target() const {
  const size_t bound = std::min(batch_max_, read_count_max_);
  if (forwarder_) return bound;
  const auto workers = static_cast<double>(plan_.source.workers);
  const double enough = std::max(workers, workers * read_ahead_seconds / seconds_per_input_);
  return static_cast<size_t>(std::min(enough, static_cast<double>(bound)));
}

bool Crew::has_room() const {
  if (output_bytes_ >= flight_bytes_max || finished_ >= finished_max_) return false;
  if (finished_ > 0 && input_bytes_ >= 2 * read_share()) return false;
  // A running input keeps its whole batch in memory, which must not idle the other workers.
  if (input_bytes_ >= flight_bytes_max) return sleeping_ > 0 && agenda_.size() == 0 && finished_ == 0;
  // Behind a busy key, more inputs may bring work for the idle workers.
  const bool is_slow = has_slow_call_ || seconds_per_input_ > quick_seconds;
  return (is_slow && sleeping_ > 0 && !agenda_.has_ready()) || agenda_.size() < read_target();
}

bool Crew::can_start() const { return !halted_ && agenda_.has_ready() && output_bytes_ < flight_bytes_max; }

bool Crew::is_full(const Tray& tray) const {
  return tray.verdicts.size() >= batch_max_ || tray.outputs.size() >= 4 * batch_max_ ||
         tray.outputs.bytes().size() >= batch_bytes_max;
}

size_t Crew::demand(Millis wait) {
  Lock lock(mutex_);
  const bool in_time = for_reader_.wait_for(lock, wait, [&] { return halted_ || has_room(); });
  return in_time && !halted_ ? read_target() : 0;
}

void Crew::admit(std::unique_ptr<Batch> batch) {
  Batch& admitted = *batch;
  const size_t count = admitted.unsettled = admitted.inputs.size();
  for (Input& input : admitted.inputs) input.batch = &admitted;

  Lock lock(mutex_);
  batches_.emplace(&admitted, std::move(batch));
  input_bytes_ += admitted.bytes;
  note_backlog(count >= std::min(batch_max_, read_count_max_));
  const size_t read_bytes = std::min(batch_bytes_max, read_share());
  // Not every broker can bound a read in bytes, so the count follows the sizes seen.
  read_count_max_ = std::clamp(read_bytes / (admitted.bytes / count + 1), size_t{1}, read_count_max_ * 8);
  if (!forwarder_) {
    for (Input& input : admitted.inputs) agenda_.add(input);
    for_workers_.notify_one();
    return;
  }

  // In slices, so that a read of unexpectedly large messages does not become one huge commit.
  const size_t slice = std::max<size_t>(count / (admitted.bytes / (2 * batch_bytes_max) + 1), 1);
  for (size_t first = 0; first < count && !halted_; first += slice) {
    ++running_;
    lock.unlock();
    std::vector<const Input*> call;
    Tray finished;
    for (const Input& input : std::span(admitted.inputs).subspan(first, std::min(slice, count - first))) {
      call.push_back(&input);
    }
    const Status status = forwarder_->run(call, finished);
    lock.lock();
    --running_;
    if (!status) halt_locked(status.error());
    deposit(finished);
  }
}

void Crew::wait_until_started(Millis timeout) {
  Lock lock(mutex_);
  for_reader_.wait_for(lock, timeout, [&] { return halted_ || agenda_.size() == 0; });
}

std::unique_ptr<Tray> Crew::take() {
  Lock lock(mutex_);
  for_committer_.wait(lock, [&] { return !trays_.empty() || (halted_ && running_ == 0); });
  if (trays_.empty()) return nullptr;
  for_committer_.wait_for(lock, linger,
                          [&] { return is_resting() || trays_.size() > 1 || is_full(*trays_.front()); });
  auto tray = std::move(trays_.front());
  trays_.pop_front();
  return tray;
}

void Crew::release(std::unique_ptr<Tray> tray) {
  std::vector<std::unique_ptr<Batch>> done;  // Freed after the lock.
  const Lock lock(mutex_);
  for (const Verdict& verdict : tray->verdicts) {
    Batch* batch = verdict.input->batch;
    if (--batch->unsettled > 0) continue;
    input_bytes_ -= batch->bytes;
    done.push_back(std::move(batches_.extract(batch).mapped()));
  }
  finished_ -= tray->verdicts.size();
  const bool workers_wait = output_bytes_ >= flight_bytes_max;
  output_bytes_ -= tray->outputs.bytes().size();
  if (workers_wait) for_workers_.notify_one();
  if (has_room()) for_reader_.notify_one();
}

void Crew::reset() {
  const Lock lock(mutex_);
  agenda_.clear();
  trays_.clear();
  batches_.clear();
  note_backlog(false);
  input_bytes_ = output_bytes_ = finished_ = 0;
  halted_ = false;
  failure_.reset();
}

void Crew::halt(std::optional<Error> cause) {
  const Lock lock(mutex_);
  halt_locked(std::move(cause));
}

void Crew::halt_locked(std::optional<Error> cause) {
  halted_ = true;
  if (!failure_) failure_ = std::move(cause);
  for_reader_.notify_one();
  for_committer_.notify_one();
}

bool Crew::halted() const {
  const Lock lock(mutex_);
  return halted_;
}

std::optional<Error> Crew::failure() const {
  const Lock lock(mutex_);
  return failure_;
}

bool Crew::is_empty() const {
  const Lock lock(mutex_);
  return batches_.empty();
}

Histogram Crew::handler_seconds() const {
  const Lock lock(mutex_);
  return handler_seconds_;
}

bool Crew::watch_calls() {
  // A call that returns a little late only fails its input, which is cheaper than a restart.
  const auto limit = plan_.policy.timeout + std::clamp<Millis>(plan_.policy.timeout, 1s, 5s);
  const auto now = Clock::now();
  const Lock lock(mutex_);
  bool any = false;
  has_slow_call_ = false;
  for (Desk& desk : desks_) {
    if (desk.call.empty() || desk.watched_call != desk.calls) {
      desk.watched_call = desk.calls;
      desk.watched_since = now;
      continue;
    }
    has_slow_call_ = true;
    if (now - desk.watched_since > limit) {
      incidents::note_hang(desk.call);
      any = true;
    }
  }
  return any;
}

}  // namespace ackbridge::route
