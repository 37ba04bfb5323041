#include "route/session.h"

#include <algorithm>
#include <ranges>

#include "core/log.h"
#include "route/incidents.h"

namespace ackbridge::route {
namespace {

using namespace std::chrono_literals;

constexpr Millis read_wait = 500ms;
constexpr Millis survey_interval = 1s;
// On a stop, inputs that no worker has started after this long are left to the next daemon.
constexpr Millis drain_time = 3s;

std::unique_ptr<Sink> make_sink(const Plan& plan) {
  if (!plan.crosses_brokers()) return nullptr;
  Broker* broker = plan.transactional_broker();
  return broker->make_sink(plan.destinations(broker, false));
}

}  // namespace

Session::Session(const Plan& plan, Crew& crew, Scoreboard& scoreboard, Continuity& continuity, Event& stop)
    : plan_(plan),
      crew_(crew),
      scoreboard_(scoreboard),
      continuity_(continuity),
      stop_(stop),
      source_(plan.broker->make_source(plan.source, plan.destinations(plan.broker.get(), false))),
      sink_(make_sink(plan)),
      takeover_{plan, *source_, sink_.get(), continuity.coroner} {}

Status Session::run() {
  VALUE_OR_RETURN(tenure, source_->open(name_.text(), receipt_address(plan_)));
  if (!std::exchange(continuity_.inspected, true)) {
    for (const Finding& finding : plan_.inspect()) log::warn("route `{}`: {}", plan_.name(), finding.message);
  }
  Event done;
  std::jthread keeper([&] { keep(done); });
  Committer committer(plan_, crew_, *source_, sink_.get(), scoreboard_);

  Status status = stand_by();
  if (status && sink_ && !is_ending()) status = open_sink(tenure);
  if (status) status = read(committer, incidents::origin_of(plan_.source, tenure.epoch));
  if (status) crew_.wait_until_started(drain_time);
  crew_.halt(status ? std::nullopt : std::optional(status.error()));
  committer.join();
  done.set();
  keeper.join();

  const auto failure = crew_.failure();
  crew_.reset();
  if (!failure) return close();
  // While the destination is down, each try would otherwise leave a name at the source.
  if (sink_ && !janitor_) std::ignore = source_->close();
  return std::unexpected(*failure);
}

Status Session::open_sink(const Tenure& tenure) {
  RETURN_IF_FAILED(sink_->open(name_.text(), tenure));
  for (const auto former : std::views::split(tenure.former_epochs, ' '))
    continuity_.former_epochs.emplace(std::string_view(former));
  // A source that was wiped cannot tell which epoch it had.
  continuity_.former_epochs.insert(std::exchange(continuity_.epoch, tenure.epoch));
  continuity_.former_epochs.erase("");
  continuity_.former_epochs.erase(tenure.epoch);
  // Without progress, the next name loads every receipt that is still there.
  const Millis grace =
      std::min(plan_.policy.receipt_grace, tenure.keeps_progress ? Millis::max() : survey_interval);
  const std::lock_guard lock(control_);
  janitor_.emplace(*source_, *sink_, name_.text(), grace, continuity_.former_epochs);
  return {};
}

Status Session::stand_by() {
  while (!is_ending()) {
    std::unique_lock lock(control_);
    VALUE_OR_RETURN(leads, source_->lead());
    if (leads) return {};
    VALUE_OR_RETURN(any_dead, takeover_.revoke_dead());
    if (any_dead && source_->lead().value_or(false)) return {};
    lock.unlock();
    enter(State::standby);
    stop_.wait_for(read_wait);
  }
  return {};
}

Status Session::read(const Committer& committer, uint64_t origin) {
  Clock::time_point next_takeover;
  bool is_first = true;
  bool announced = false;
  bool was_idle = false;
  // Not before the first survey is it known whether the route is paused.
  if (!is_ending()) RETURN_IF_FAILED(keep_once());
  while (!is_ending()) {
    if (paused_) {
      if (crew_.is_empty()) enter(State::paused);
      crew_.note_backlog(false);
      announced = false;
      stop_.wait_for(read_wait / 5);
      continue;
    }
    if (Clock::now() >= next_takeover) {
      RETURN_IF_FAILED(take_over(std::exchange(is_first, false)));
      next_takeover = Clock::now() + std::min(survey_interval, plan_.source.lease / 2);
    }
    // Connecting proves little: a destination may still refuse every write.
    if (!announced && (!continuity_.failing || committer.has_settled() || was_idle)) {
      announced = true;
      enter(State::running);
    }
    const size_t count = crew_.demand(read_wait);
    if (count == 0) continue;
    VALUE_OR_RETURN(batch,
                    source_->read(count, Crew::batch_bytes_max, announced ? read_wait : read_wait / 10));
    scoreboard_.show_life();
    was_idle = batch->inputs.empty() && crew_.is_empty();
    if (batch->inputs.empty()) {
      crew_.note_backlog(false);
      continue;
    }
    open_receipts_.mark(*batch);
    incidents::mark(*batch, origin);
    crew_.admit(std::move(batch));
  }
  return {};
}

Status Session::take_over(bool is_first) {
  const std::lock_guard lock(control_);
  VALUE_OR_RETURN(adopted, takeover_.adopt_dead());
  if (adopted) scoreboard_.update([](Report& report) { ++report.takeovers; });
  // At first even with nobody to take over from: a source that failed over may deliver stored inputs as new.
  if (sink_ && (adopted || is_first)) return open_receipts_.load(*source_, *sink_, name_.text());
  return {};
}

Status Session::close() {
  if (janitor_) RETURN_IF_FAILED(sink_->revoke(name_.text()));
  return source_->close();
}

void Session::keep(Event& done) {
  do {
    if (const Status kept = keep_once(); !kept) return crew_.halt(kept.error());
  } while (!done.wait_for(std::min(survey_interval, plan_.source.lease / 4)));
}

Status Session::keep_once() {
  const std::lock_guard lock(control_);
  RETURN_IF_FAILED(source_->renew());
  if (Clock::now() < next_survey_) return {};
  next_survey_ = Clock::now() + survey_interval;

  VALUE_OR_RETURN(backlog, source_->survey());
  paused_ = backlog.paused;
  scoreboard_.update([&](Report& report) {
    if (backlog.vanished > 0) {
      report.last_error =
          fmt::format("{} entries were removed before they were acknowledged", backlog.vanished);
    }
    backlog.vanished += report.backlog.vanished;
    report.backlog = backlog;
  });
  return janitor_ ? janitor_->sweep() : Status{};
}

void Session::enter(State state) {
  continuity_.failing = false;
  scoreboard_.update([&](Report& report) {
    report.alive_at = Clock::now();
    if (std::exchange(report.state, state) != state)
      log::info("route `{}`: {}", plan_.name(), name_of(state));
  });
}

}  // namespace ackbridge::route
