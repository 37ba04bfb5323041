#include "faults/runner/strikes.h"

namespace ackbridge::faults {
namespace {

// Of two hosts, one that `has` holds for.
template <class Has>
Host& host_that(Strike& strike, const Has& has) {
  Host& host = either_host(strike);
  if (has(host)) return host;
  return has(strike.world.source()) ? strike.world.source() : strike.world.destination();
}

// Gives the daemons work for the time in which the producer is held.
void build_backlog(World& world, const std::function<void()>& then) {
  world.signal_all(SIGSTOP);
  world.produce(3'000);
  then();
  world.signal_all(SIGCONT);
}

}  // namespace

bool restart_redis(Strike& strike) {
  auto& redis = *host_that(strike, [](const Host& host) { return host.redis != nullptr; }).redis;
  const auto lock = strike.world.hold_producer();
  redis.kill();
  redis.start();
  return true;
}

bool crash_postgres(Strike& strike) {
  auto& postgres = *host_that(strike, [](const Host& host) { return host.postgres != nullptr; }).postgres;
  const auto lock = strike.world.hold_producer();
  postgres.crash();
  postgres.start();
  return true;
}

bool kill_far_daemon(Strike& strike) {
  auto& far = *host_that(strike, [](const Host& host) { return host.postgres != nullptr; }).site->server();
  const auto lock = strike.world.hold_producer();
  far.kill();
  far.start();
  far.wait_ready();
  return true;
}

// The old primary takes with it what the daemons did in its last moments, but no input.
bool fail_over(Strike& strike) {
  auto& group = *host_that(strike, [](const Host& host) { return host.sentinel != nullptr; }).sentinel;
  // A daemon waits for a replica only once it has seen one.
  for (const auto& daemon : strike.world.daemons()) {
    const auto has_seen = [&] {
      const std::string log = daemon.process().errors();
      const size_t last = log.rfind(" has a replica");
      return last != std::string::npos &&
             log.substr(0, last).ends_with(std::to_string(group.primary().port()));
    };
    if (!eventually(has_seen)) throw std::runtime_error("a daemon has not noticed the replica");
  }
  const auto lock = strike.world.hold_producer();
  build_backlog(strike.world, [&] {
    group.await_replica();
    group.cut_off_replica();
  });
  sleep_for(strike.dice.millis(0, 200));
  if (strike.dice.one_in(2)) any_daemon(strike).kill();
  group.fail_over();
  return true;
}

bool fill_redis(Strike& strike) {
  auto& redis = *host_that(strike, [](const Host& host) { return host.redis != nullptr; }).redis;
  const auto lock = strike.world.hold_producer();
  redis.call({"CONFIG", "RESETSTAT"});
  build_backlog(strike.world, [&] {
    // Up to a limit that strikes in the middle of the backlog.
    const auto used = used_memory(redis);
    redis.call(
        {"CONFIG", "SET", "maxmemory", std::to_string(used + strike.dice.between(-2'000'000, 100'000) / 4)});
  });
  strike.meanwhile();
  sleep_for(strike.dice.millis(100, 500));
  redis.call({"CONFIG", "SET", "maxmemory", "0"});
  return redis.call({"INFO", "errorstats"}).text.contains("errorstat_OOM");
}

}  // namespace ackbridge::faults
