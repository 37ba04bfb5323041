#include <malloc.h>

#include <csignal>
#include <cstdlib>

#include "cli/commands.h"
#include "cli/daemon.h"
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

// Without destructors, which would wait for a handler or a broker that does not answer.
[[noreturn]] void leave(int status) {
  std::ignore = std::fflush(nullptr);
  std::_Exit(status);
}

}  // namespace

int run(const Arguments& arguments) {
  const sigset_t signals = block_signals();
  route::incidents::install(arguments.raw);
  // Batches come and go by the megabyte; by default each would be mapped and zeroed anew.
  mallopt(M_MMAP_THRESHOLD, 8 << 20);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);

  const auto setup = load_setup(arguments.config);
  if (!setup) return report_mistakes(setup.error(), false);
  log::set_level(setup->config.log_level);
  log::info("ackbridge {} starting", ACKBRIDGE_VERSION);
  Daemon daemon;
  if (const Status started = daemon.start(*setup, arguments.forget_destination); !started) {
    log::error("{}", started.error().message);
    leave(exit_failure);
  }
  notify_systemd("READY=1");

  while (true) {
    const timespec tick{.tv_nsec = 250'000'000};
    const int number = sigtimedwait(&signals, nullptr, &tick);
    if (number == SIGTERM || number == SIGINT) break;
    if (daemon.note_hangs()) {
      daemon.drain(Clock::now() + drain_time_before_restart);
      route::incidents::restart();
    }
  }
  log::info("draining");
  notify_systemd("STOPPING=1");
  daemon.drain(Clock::now() + drain_time);
  log::info("stopped");
  leave(0);
}

}  // namespace ackbridge::cli
