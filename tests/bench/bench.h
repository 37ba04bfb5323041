// What a benchmark case is given, and what it reports. docs/performance.md describes the method.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "support/postgres.h"
#include "support/redis.h"

namespace ackbridge::bench {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

struct Workload {
  size_t count = 400'000;
  size_t size = 256;  // Of a body, in bytes.
  size_t partitions = 100;
};

// The servers that every case shares.
struct Stage {
  // Empties both, so that one run leaves no work for the next.
  void clear();
  // Writes out what loading has left in PostgreSQL's buffers.
  void checkpoint() const;

  Workload workload;
  std::shared_ptr<test::RedisServer> redis = std::make_shared<test::RedisServer>();
  test::PostgresServer postgres{test::PostgresServer::Durability::standard};
};

struct Measurement {
  size_t messages = 0;
  double seconds = 0;
  // CPU seconds. `subject` is the daemon, or whatever does its job.
  double subject_cpu = 0;
  double redis_cpu = 0;
  double postgres_cpu = 0;
  size_t peak_memory_bytes = 0;  // The subject's; 0 if it is no process of its own.
  std::string note;              // What the columns cannot say, such as a latency.
};

// Runs from its construction. A case with servers of its own passes their processes.
class Meter {
 public:
  explicit Meter(const Stage& stage);
  Meter(std::vector<const test::Process*> redis, std::vector<const test::Process*> postgres);

  // The case adds the subject's figures.
  [[nodiscard]] Measurement stop(size_t messages) const;

 private:
  std::vector<const test::Process*> redis_;
  std::vector<const test::Process*> postgres_;
  double redis_cpu_;
  double postgres_cpu_;
  Clock::time_point start_ = Clock::now();
};

struct Case {
  std::string name;
  std::string description;
  // One run on empty servers. Throws unless every message arrived exactly once.
  std::function<Measurement(Stage&)> run;
  bool by_default = true;  // Otherwise it runs only when asked for.
};

// The case that the others are compared with.
inline constexpr std::string_view baseline_case = "bare-loop";

std::vector<Case>& all_cases();

// A file adds its cases with `const Cases cases{{"name", "description", function}, ...};`.
struct Cases {
  Cases(std::initializer_list<Case> cases) { all_cases().insert(all_cases().end(), cases); }
};

}  // namespace ackbridge::bench
