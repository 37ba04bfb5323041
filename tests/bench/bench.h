// What a benchmark case is given, and what it reports. docs/performance.md describes the method.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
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
  size_t headers = 0;
};

// Peers that the benchmark cannot install. Each is empty unless given.
struct Peers {
  std::string queen_url;
  std::string faststream_python;
};

// The servers that every case shares.
struct Stage {
  // Empties both, so that one run leaves no work for the next.
  void clear();
  // Writes out what loading has left in PostgreSQL's buffers.
  void checkpoint() const;

  Workload workload;
  Peers peers;
  std::shared_ptr<test::RedisServer> redis = std::make_shared<test::RedisServer>();
  test::PostgresServer postgres{test::PostgresServer::Durability::standard};
};

// In milliseconds, until a consumer has the output.
struct Latency {
  double p50 = 0;  // From when the producer has its confirmation.
  double p99 = 0;
  double p99_from_send = 0;
};

struct Measurement {
  size_t messages = 0;
  double seconds = 0;
  // CPU seconds. `subject` is the daemon, or whatever does its job.
  double subject_cpu = 0;
  double redis_cpu = 0;
  double postgres_cpu = 0;
  size_t peak_memory_bytes = 0;  // The subject's; 0 if it is no process of its own.
  std::string note;              // What the columns cannot say.
  std::optional<Latency> latency;
};

using Processes = std::vector<const test::Process*>;

// Runs from its construction. A case with Redis servers of its own passes their processes.
class Meter {
 public:
  explicit Meter(const Stage& stage, Processes redis = {});

  // The case adds the subject's figures.
  [[nodiscard]] Measurement stop(size_t messages) const;

 private:
  Processes redis_;
  Processes postgres_;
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
  std::string versus;      // Another case, which then runs too, to give a ratio.
};

// The case that the others are compared with.
inline constexpr std::string_view baseline_case = "bare-loop";

std::vector<Case>& all_cases();

// The case that moves the bare loop's work through a daemon.
inline const std::string plain_case = "stream-stream";

// A file adds its cases with `const Cases cases{{"name", "description", function}, ...};`.
struct Cases {
  Cases(std::initializer_list<Case> cases) { all_cases().insert(all_cases().end(), cases); }
};

}  // namespace ackbridge::bench
