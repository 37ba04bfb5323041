#include "support/daemon/daemon.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <stdexcept>

#include "http/client.h"

namespace ackbridge::test {

Daemon::Daemon(std::string_view config, DaemonOptions options) : options_(std::move(options)) {
  options_.environment.push_back(fmt::format("ADMIN_PORT={}", admin_port_));
  configure(config);
  start();
}

void Daemon::configure(std::string_view config) const {
  const bool has_admin = config.starts_with("admin:") || config.contains("\nadmin:");
  const auto* admin = has_admin ? "" : "\nadmin: {listen: \"127.0.0.1:${ADMIN_PORT}\"}\n";
  folder_.write("ackbridge.yaml", std::string(config) + admin);
}

void Daemon::start(std::vector<std::string> environment) {
  if (process_) earlier_log_ += process_->errors();
  environment.insert(environment.end(), options_.environment.begin(), options_.environment.end());
  process_.emplace(Command{.arguments = {options_.program, "run", "-c", config_path()},
                           .environment = std::move(environment)});
}

void Daemon::wait_ready() const {
  if (!eventually([&] { return !process_->running() || ready(); }) || !process_->running()) {
    throw std::runtime_error("the daemon did not get ready:\n" + log());
  }
}

int Daemon::stop() { return process_->stop(SIGTERM); }
void Daemon::kill() { process_->stop(SIGKILL); }

http::Response Daemon::get(std::string_view target) const {
  http::Client client({.url = fmt::format("http://127.0.0.1:{}", admin_port_)});
  return client.get(target).value_or(http::Response{.status = 0});
}

bool Daemon::ready() const { return get("/readyz").status == 200; }

double Daemon::metric(std::string_view name, const std::vector<std::string>& labels) const {
  const auto page = get("/metrics").body;
  double sum = 0;
  for (const auto piece : std::views::split(page, '\n')) {
    const std::string_view line(piece);
    if (line.substr(0, line.find_first_of("{ ")) == name &&
        std::ranges::all_of(labels, [&](const auto& label) { return line.contains(label); })) {
      sum += std::stod(std::string(line.substr(line.rfind(' '))));
    }
  }
  return sum;
}

size_t Daemon::settled(std::string_view route, std::string_view outcome) const {
  return static_cast<size_t>(metric("ackbridge_messages_total", {fmt::format(R"(route="{}")", route),
                                                                 fmt::format(R"(outcome="{}")", outcome)}));
}

std::string Daemon::log() const { return earlier_log_ + process_->errors(); }

}  // namespace ackbridge::test
