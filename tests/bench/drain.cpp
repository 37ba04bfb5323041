#include "bench/drain.h"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <random>
#include <stdexcept>

#include "support/sites/cue.h"

namespace ackbridge::bench {

using namespace std::chrono_literals;

test::Sample sample(size_t n, const Workload& workload) {
  constexpr std::string_view letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
  test::Sample made{.partition = fmt::format("k{}", n % workload.partitions)};
  while (made.headers.size() < workload.headers) {
    made.headers.emplace_back(fmt::format("header-{}", made.headers.size()), fmt::format("value-{}", n));
  }
  auto& body = made.body = fmt::format(R"({{"n":{},"key":"{}","pad":")", n, made.partition);
  if (body.size() + 2 > workload.size) {
    body = fmt::format("{:{}}}}", fmt::format(R"({{"n":{})", n), workload.size - 1);
    return made;
  }
  std::minstd_rand random(n + 1);
  while (body.size() + 2 < workload.size) body += letters[(random() >> 8U) % letters.size()];
  body += "\"}";
  return made;
}

void load(test::Site& site, const std::string& name, const Workload& workload, size_t per_request_max) {
  const size_t per_request = std::clamp<size_t>((size_t{16} << 20) / workload.size, 1, per_request_max);
  std::vector<test::Sample> samples;
  for (size_t n = 0; n < workload.count; ++n) {
    samples.push_back(sample(n, workload));
    if (samples.size() < per_request && n + 1 < workload.count) continue;
    site.put(name, samples);
    samples.clear();
  }
}

void verify(test::Site& site, const std::string& name, size_t count, size_t size_min) {
  std::vector<bool> seen(count);
  size_t total = 0;
  for (auto samples = site.take(name); !samples.empty(); samples = site.take(name)) {
    for (const auto& output : samples) {
      if (output.body.size() < size_min) throw std::runtime_error("an output is cut short: " + output.body);
      seen.at(test::number_in(output.body, "n")) = true;
    }
    total += samples.size();
  }
  const auto distinct = static_cast<size_t>(std::ranges::count(seen, true));
  if (distinct != count || total != count) {
    throw std::runtime_error(fmt::format("{} lost and {} duplicated", count - distinct, total - distinct));
  }
}

void await_count(size_t count, const std::function<size_t()>& done) {
  const auto start = Clock::now();
  auto last_change = start;
  for (size_t before = 0, reached = done(); reached < count; before = std::exchange(reached, done())) {
    const auto now = Clock::now();
    if (reached != before) last_change = now;
    if (now - last_change > test::patience)
      throw std::runtime_error(fmt::format("stuck at {} of {}", reached, count));
    // A third of the time that seems to be left; an early estimate is too high, so never more than has
    // passed.
    const double left =
        static_cast<double>(count - reached) / static_cast<double>(std::max<size_t>(reached, 1));
    std::this_thread::sleep_for(std::clamp<Seconds>((now - start) * std::min(left, 1.0) / 3, 1ms, 1s));
  }
}

Measurement time_daemons(Stage& stage, const std::string& config, size_t count, size_t daemon_count,
                         const Processes& redis) {
  stage.checkpoint();
  const Meter meter(stage, redis);
  std::list<test::Daemon> daemons;
  while (daemons.size() < daemon_count) daemons.emplace_back(config);
  await_count(count, [&] {
    double acked = 0;
    for (const test::Daemon& daemon : daemons) {
      if (!daemon.process().running()) throw std::runtime_error(daemon.log());
      acked += daemon.metric("ackbridge_messages_total", {R"(outcome="ack")"});
    }
    return static_cast<size_t>(acked);
  });
  auto measured = meter.stop(count);
  for (test::Daemon& daemon : daemons) {
    measured.subject_cpu += daemon.process().cpu_seconds();
    measured.peak_memory_bytes = std::max(measured.peak_memory_bytes, daemon.process().peak_memory_bytes());
    daemon.stop();
  }
  return measured;
}

void verify_drained(test::Rig& rig, const Workload& workload, size_t size_min, const std::string& out) {
  if (!rig.drained()) throw std::runtime_error("the source still has unacknowledged messages");
  verify(rig.destination(), out, workload.count, size_min);
}

Measurement forward_loaded(Stage& stage, test::Rig& rig, test::Via via, size_t daemon_count) {
  auto measured = time_daemons(stage, rig.config({.via = via}), stage.workload.count, daemon_count);
  verify_drained(rig, stage.workload, stage.workload.size);
  return measured;
}

Measurement drain(Stage& stage, test::Rig& rig, test::Route route, const Processes& redis) {
  const Workload& workload = stage.workload;
  const std::string out = std::exchange(route.out, '"' + route.out + '"');
  route.via = test::Via::direct;
  load(rig.source(), "in", workload);
  auto measured = time_daemons(stage, rig.config(route), workload.count, 1, redis);
  verify_drained(rig, workload, route.handler.empty() ? workload.size : 0, out);
  return measured;
}

}  // namespace ackbridge::bench
