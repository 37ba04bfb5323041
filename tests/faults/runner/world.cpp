#include "faults/runner/world.h"

#include <fmt/format.h>

#include <stdexcept>

namespace ackbridge::faults {
namespace {

using namespace std::chrono_literals;
using test::eventually;
using test::Millis;

constexpr int killed_status = 128 + SIGKILL;
constexpr Millis producer_tick = 20ms;

}  // namespace

World::World(const Schedule& schedule, const Setting& setting)
    : schedule_(schedule),
      setting_(setting),
      source_(schedule.course.source, setting.postgres, setting.daemon) {
  move_outlet(schedule.course.is_local ? source() : add_host(schedule.course.destination));
  for (int count = 0; count < schedule.daemons; ++count) daemons_.emplace_back(config(), setting.daemon);
  for (const auto& daemon : daemons_) daemon.wait_ready();
  producer_ = std::jthread([this](const std::stop_token& stop) { keep_producing(stop); });
}

Host& World::add_host(const std::string& kind) {
  return other_hosts_.emplace_back(kind, setting_.postgres, setting_.daemon);
}

void World::move_outlet(Host& host) {
  outlets_.push_back({&host, fmt::format("out{}", outlets_.size() + 1)});
  for (const auto& daemon : daemons_) daemon.configure(config());
}

void World::restore_outlet() {
  // The abandoned one stays in the list, where the checker finds whatever went there.
  std::swap(outlets_.back(), outlets_[outlets_.size() - 2]);
  for (const auto& daemon : daemons_) daemon.configure(config());
}

Millis World::lease() const { return 700ms; }

// A failover must not forget acks that are older than this, however slowly the machine runs.
Millis World::grace() const { return source_.sentinel ? 4s : 1s; }

std::string World::config() const {
  const auto batch = schedule_.batch == 0 ? "" : fmt::format(", batch: {}", schedule_.batch);
  const test::Route route{
      .handler = schedule_.plot.has_handler ? "puppet" : "",
      .keyed = schedule_.keyed,
      .settings = fmt::format("workers: {}, retry: {{attempts: 2, backoff: 1ms}}, timeout: {}m{}",
                              schedule_.workers, 5 + edits_, batch),
      .source = fmt::format("lease: {}ms, receipt_grace: {}ms", lease().count(), grace().count()),
      .out = outlet().name};
  return test::config_of(route, *source_.site, *outlet().host->site);
}

void World::signal_all(int number) const {
  for (const auto& daemon : daemons_) daemon.process().signal(number);
}

void World::kill_all() {
  signal_all(SIGKILL);
  for (const auto& daemon : daemons_) daemon.process().wait();
}

void World::revive() {
  if (stand_in_) stand_in_->kill();
  for (auto& daemon : daemons_) {
    if (daemon.process().running()) continue;
    const int status = daemon.process().wait();
    if (status != killed_status)
      throw std::runtime_error(fmt::format("a daemon ended with status {}", status));
    daemon.start();
  }
}

test::Daemon& World::stand_in() {
  if (!stand_in_) return stand_in_.emplace(config(), setting_.daemon);
  stand_in_->configure(config());
  stand_in_->start();
  return *stand_in_;
}

void World::produce(size_t count) {
  const auto lock = hold_producer();
  std::vector<test::Sample> samples(count);
  for (size_t index = 0; index < count; ++index) samples[index] = schedule_.plot.input(inputs_ + index);
  source().site->put("in", samples);
  inputs_ += count;
}

// A second ahead of the daemons it slows to a trickle, or a slow direction would take minutes to catch up.
void World::keep_producing(const std::stop_token& stop) {
  for (auto next = std::chrono::steady_clock::now(); !stop.stop_requested();) {
    try {
      const auto lock = hold_producer();
      const bool is_ahead = source().backlog() > setting_.rate;
      produce((setting_.rate * producer_tick / 1s / (is_ahead ? 50 : 1)) + 1);
    } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch)
      // No server breaks during a put, so this one met a connection that was dead already, and stored
      // nothing.
    }
    // It catches up after a pause, but only so far.
    next = std::max(next + producer_tick, std::chrono::steady_clock::now() - 500ms);
    std::this_thread::sleep_until(std::max(next, std::chrono::steady_clock::now() + 1ms));
  }
}

double World::settled() const {
  double sum = 0;
  for (const auto& daemon : daemons_) sum += daemon.metric("ackbridge_messages_total");
  return sum;
}

void World::await_flow() {
  revive();
  const double before = settled();
  if (!eventually([&] { return revive(), settled() > before; }))
    throw std::runtime_error("the flow did not come back");
}

void World::await_drained() {
  const auto lock = hold_producer();
  const auto is_drained = [&] { return revive(), source().site->drained("in", "r"); };
  for (double before = settled(); !eventually(30s, is_drained);) {
    if (std::exchange(before, settled()) == settled()) throw std::runtime_error("some inputs stay pending");
  }
}

void World::finish() {
  producer_ = {};
  await_drained();
}

Violations World::judge() {
  Checker checker(schedule_.plot);
  for (const auto& [host, name] : outlets_) {
    for (auto outputs = host->site->take(name); !outputs.empty(); outputs = host->site->take(name)) {
      for (const auto& output : outputs) checker.see_output(output);
    }
  }
  for (const auto& letter : source().site->dead_letters("in", "r")) checker.see_dead_letter({letter.body});
  return checker.judge(inputs_);
}

void World::await_tidy() {
  for (size_t index = 1; index < daemons_.size(); ++index) daemons_[index].kill();
  test::Traces left;
  const bool tidy = eventually([&] {
    left = destination().site->traces();
    left.consumer_names = source().site->traces().consumer_names;
    return left.consumer_names <= 1 && left.signers <= 1 && left.receipts == 0;
  });
  if (!tidy) {
    throw std::runtime_error(fmt::format("{} consumer names, {} signers and {} receipts were left behind",
                                         left.consumer_names, left.signers, left.receipts));
  }
  if (daemons_.front().stop() != 0) throw std::runtime_error("SIGTERM did not end the daemon with status 0");
}

std::string World::logs() const {
  std::string text;
  for (const auto& daemon : daemons_) text += "== a daemon\n" + daemon.log();
  return stand_in_ ? text + "== the stand-in\n" + stand_in_->log() : text;
}

}  // namespace ackbridge::faults
