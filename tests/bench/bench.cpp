#include "bench/bench.h"

namespace ackbridge::bench {
namespace {

double cpu_seconds(const std::vector<const test::Process*>& processes) {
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

Meter::Meter(const Stage& stage) : Meter({&stage.redis->process()}, {&stage.postgres.process()}) {}

Meter::Meter(std::vector<const test::Process*> redis, std::vector<const test::Process*> postgres)
    : redis_(std::move(redis)),
      postgres_(std::move(postgres)),
      redis_cpu_(cpu_seconds(redis_)),
      postgres_cpu_(cpu_seconds(postgres_)) {}

Measurement Meter::stop(size_t messages) const {
  return {.messages = messages,
          .seconds = Seconds(Clock::now() - start_).count(),
          .redis_cpu = cpu_seconds(redis_) - redis_cpu_,
          .postgres_cpu = cpu_seconds(postgres_) - postgres_cpu_};
}

std::vector<Case>& all_cases() {
  static std::vector<Case> cases;
  return cases;
}

}  // namespace ackbridge::bench
