#include "cli/loader.h"

#include "cli/commands.h"
#include "cli/notify.h"
#include "core/log.h"

namespace ackbridge::cli {
namespace {

// A change counts at the second look, so a writer may pause this long without being read half-way.
constexpr Millis look_interval{400};

}  // namespace

Loader::Loader(std::string path, Daemon& daemon) : path_(std::move(path)), daemon_(daemon) {
  watcher_.watch({path_});
}

int Loader::start(bool forget_destination) {
  const auto setup = read();
  if (!setup) return report_mistakes(setup.error(), false);
  log::configure(setup->config.log_level, setup->config.log_json);
  log::info("ackbridge {} starting", ACKBRIDGE_VERSION);
  const Status applied = daemon_.apply(*setup, forget_destination);
  if (!applied) log::error("{}", applied.error().message);
  return applied ? 0 : exit_failure;
}

void Loader::reload() {
  // The two clocks are the same, CLOCK_MONOTONIC.
  notify_systemd(fmt::format("RELOADING=1\nMONOTONIC_USEC={}",
                             Clock::now().time_since_epoch() / std::chrono::microseconds(1)));
  std::string error;
  if (const auto setup = read(); !setup) {
    error = config::render(setup.error());
    for (const auto& [place, message, help] : setup.error()) {
      log::error("not reloaded: {}:{}:{}: {}{}{}", place.file, place.line, place.column, message,
                 help.empty() ? "" : "; ", help);
    }
  } else if (const Status applied = daemon_.apply(*setup, false); !applied) {
    error = applied.error().message;
    log::error("not reloaded: {}", error);
  } else {
    log::configure(setup->config.log_level, setup->config.log_json);
    log::info("reloaded");
  }
  notify_systemd(error.empty() ? "READY=1\nSTATUS=" : "READY=1\nSTATUS=The last reload failed; see the log");
  daemon_.note_reload(std::move(error));
}

void Loader::reload_if_changed() {
  if (Clock::now() < next_look_) return;
  next_look_ = Clock::now() + look_interval;
  if (watcher_.has_settled_change()) reload();
}

std::expected<Setup, config::Diagnostics> Loader::read() {
  watcher_.begin_reading();
  std::vector<std::string> paths;
  auto config = config::load(path_, config::Purpose::run, &paths);
  paths.push_back(path_);
  if (config) {
    for (const auto& folder : config->plugin_folders) paths.push_back(folder.value);
  }
  watcher_.watch(paths);
  return std::move(config).and_then(bind_handlers);
}

}  // namespace ackbridge::cli
