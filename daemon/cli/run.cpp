#include <malloc.h>

#include <csignal>
#include <cstdlib>

#include "cli/commands.h"
#include "cli/loader.h"
#include "cli/notify.h"
#include "core/log.h"
#include "route/incidents.h"

namespace ackbridge::cli {
namespace {

using namespace std::chrono_literals;

constexpr auto drain_time = 8s;  // Docker kills after 10.
constexpr auto drain_time_before_restart = 1s;

// Blocked in every thread, these wait for the main loop, also in a process that is PID 1.
sigset_t block_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGTERM, SIGINT, SIGHUP}) sigaddset(&signals, number);
  pthread_sigmask(SIG_SETMASK, &signals, nullptr);
  return signals;
}

void feed_watchdog(const Fleet& fleet) {
  const std::string stalled = fleet.stalled();
  stalled.empty() ? notify_systemd("WATCHDOG=1") : log::error("route `{}` has stalled", stalled);
}

// Without destructors, which would wait for a handler or a broker that does not answer.
[[noreturn]] void leave(int status) {
  std::ignore = std::fflush(nullptr);
  std::_Exit(status);
}

}  // namespace

int run(const Arguments& arguments) {
  const sigset_t signals = block_signals();
  const bool is_restart = route::incidents::install(arguments.raw);
  // Batches come and go by the megabyte; by default each would be mapped and zeroed anew.
  mallopt(M_MMAP_THRESHOLD, 8 << 20);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);

  Daemon daemon;
  Loader loader(arguments.config, daemon);
  if (const int status = loader.start(arguments.forget_destination && !is_restart); status != 0) {
    // Exit 78 is final, and nobody is there to see it when a handler has caused this start.
    if (!is_restart || status != exit_config) leave(status);
    log::error("waiting for the config to be mended");
  }
  notify_systemd("READY=1");

  Clock::time_point next_feed;
  while (true) {
    const timespec pause{.tv_nsec = daemon.tick() ? 20'000'000 : 250'000'000};
    const int number = sigtimedwait(&signals, nullptr, &pause);
    if (number == SIGTERM || number == SIGINT) break;
    number == SIGHUP ? loader.reload() : loader.reload_if_changed();
    if (daemon.fleet().watch_calls()) {
      daemon.drain(Clock::now() + drain_time_before_restart);
      route::incidents::restart();
    }
    if (Clock::now() < next_feed) continue;
    next_feed = Clock::now() + 1s;
    feed_watchdog(daemon.fleet());
    log::summarise_repeats(false);
  }
  log::info("draining");
  notify_systemd("STOPPING=1");
  daemon.drain(Clock::now() + drain_time);
  log::summarise_repeats(true);
  log::info("stopped");
  leave(0);
}

}  // namespace ackbridge::cli
