#include "route/route.h"

#include <algorithm>

#include "core/log.h"
#include "route/session.h"

namespace ackbridge::route {
namespace {

using namespace std::chrono_literals;

constexpr Millis pause_min = 20ms;
constexpr Millis pause_max = 1s;
constexpr Millis reminder_interval = 60s;
constexpr Millis broker_silence_max = 2min;  // Several times the deadline of any call.

}  // namespace

Route::Route(Plan plan) : plan_(std::move(plan)), outlets_(plan_), crew_(plan_, outlets_) {
  scoreboard_.update([&](Report& report) { report.route = plan_.name(); });
  thread_ = std::jthread([this] { run(); });
}

Route::~Route() { request_stop(); }

Report Route::report() const {
  Report report = scoreboard_.snapshot();
  report.handler_seconds = crew_.handler_seconds();
  return report;
}

bool Route::is_stalled() const {
  return Clock::now() - scoreboard_.snapshot().alive_at > plan_.policy.timeout + broker_silence_max;
}

void Route::run() {
  Continuity continuity;
  Millis pause{};
  std::string logged;
  Clock::time_point logged_at;
  uint64_t repeats = 0;
  do {
    scoreboard_.show_life();
    Status status = crew_.start();
    if (status) status = Session(plan_, crew_, scoreboard_, continuity, stop_).run();
    if (status) break;

    const std::string& cause = status.error().message;
    const bool is_new = !std::exchange(continuity.failing, true);
    pause = is_new ? pause_min : std::min(pause * 2, pause_max);
    scoreboard_.update([&](Report& report) {
      report.state = State::waiting;
      report.last_error = cause;
    });
    repeats = is_new || cause != logged ? 0 : repeats + 1;
    if (repeats == 0 || Clock::now() - logged_at >= reminder_interval) {
      log::warn("route `{}`: waiting: {}{}", plan_.name(), cause,
                repeats == 0 ? "" : fmt::format(" ({} tries)", repeats + 1));
      logged = cause;
      logged_at = Clock::now();
    }
  } while (!stop_.wait_for(pause));
  crew_.dismiss();
  scoreboard_.update([](Report& report) { report.state = State::stopped; });
  stopped_.set();
}

}  // namespace ackbridge::route
