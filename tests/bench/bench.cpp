#include "bench/bench.h"

namespace ackbridge::bench {
namespace {

double cpu_seconds(const Processes& processes) {
  double sum = 0;
  for (const auto* process : processes) sum += process->cpu_seconds();
  return sum;
}

}  // namespace

void Stage::clear() {
  redis->call({"FLUSHALL"});
  postgres.drop_databases();
}

void Stage::checkpoint() const { test::Sql(postgres.url()).rows("CHECKPOINT"); }

Meter::Meter(const Stage& stage, Processes redis)
    : redis_(redis.empty() ? Processes{&stage.redis->process()} : std::move(redis)),
      postgres_{&stage.postgres.process()},
      redis_cpu_(cpu_seconds(redis_)),
      postgres_cpu_(cpu_seconds(postgres_)) {}

Measurement Meter::stop(size_t messages) const {
  return {.messages = messages,
          .seconds = Seconds(Clock::now() - start_).count(),
          .redis_cpu = cpu_seconds(redis_) - redis_cpu_,
          .postgres_cpu = cpu_seconds(postgres_) - postgres_cpu_};
}

std::vector<Case>& all_cases() {
  static std::vector<Case> known;
  return known;
}

}  // namespace ackbridge::bench
