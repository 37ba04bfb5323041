// The queue's HTTP API, with 16 clients at batch 100 and 64 at batch 1.
#include <fmt/format.h>

#include <atomic>
#include <list>

#include "bench/http_load.h"

namespace ackbridge::bench {
namespace {

using namespace std::chrono_literals;

enum class Finish { ack, transaction };

Measurement push_all(ServedQueue& queue, const Pushes& pushes) {
  const Workload workload = workload_for(queue.stage, pushes.batch);
  const Workload history{.count = pushes.history, .size = 16, .partitions = workload.partitions};
  const size_t clients = clients_for(pushes.batch);
  queue.run(clients, history.count, pushing({.random_ids = pushes.random_ids}, history, false));
  verify(*queue.site, "out", history.count);
  auto measured = queue.run(clients, workload.count, pushing(pushes, workload));
  verify(*queue.site, "out", workload.count, workload.size);
  return measured;
}

// Takes the workload's count from the `stored` messages that the queue `in` has been loaded with.
Measurement consume(ServedQueue& queue, size_t batch, Finish finish, size_t stored) {
  const Workload workload = workload_for(queue.stage, batch);
  const std::string count_acked = "SELECT coalesce(sum(consumed), 0) FROM ackbridge.cursors";
  std::atomic<long long> acked = queue.sql.number(count_acked);
  const Step step = consuming({batch, finish == Finish::ack ? "" : "out"}, stored);
  auto measured = queue.run(clients_for(batch), workload.count, [&](HttpClient& client) {
    const size_t count = step(client);
    acked += static_cast<long long>(count);
    return count;
  });
  if (queue.sql.number(count_acked) != acked) throw std::runtime_error("the cursors do not match the acks");
  if (finish == Finish::transaction) verify(*queue.site, "out", workload.count, workload.size);
  return measured;
}

Measurement push(Stage& stage, const Pushes& pushes) {
  ServedQueue queue(stage);
  return push_all(queue, pushes);
}

Measurement load_and_consume(Stage& stage, size_t batch, Finish finish, size_t depth = 1) {
  ServedQueue queue(stage);
  Workload workload = workload_for(stage, batch);
  workload.count *= depth;
  load(*queue.site, "in", workload);
  return consume(queue, batch, finish, workload.count);
}

// The group has read a message from each of 100,000 partitions. Then `busy` of them get the workload.
Measurement consume_among_many(Stage& stage, size_t busy) {
  constexpr size_t partitions = 100'000;
  ServedQueue queue(stage);
  load(*queue.site, "in", {.count = partitions, .size = 16, .partitions = partitions});
  HttpClient client(queue.port);
  while (
      !client.call("pop/queue/in?consumerGroup=g&subscriptionMode=all&autoAck=true&batch=5000&partitions=0")
           .empty()) {
  }
  Workload workload = workload_for(stage, 1);
  workload.partitions = busy;
  load(*queue.site, "in", workload);
  return consume(queue, 1, Finish::ack, workload.count);
}

double health_check_millis(const ServedQueue& queue) {
  constexpr int checks = 200;
  HttpClient client(queue.port);
  const auto start = Clock::now();
  for (int check = 0; check < checks; ++check) client.get("/health");
  return Seconds(Clock::now() - start).count() * 1000 / checks;
}

std::string describe_idling(const ServedQueue& queue) {
  std::this_thread::sleep_for(3s);
  const double cpu_before = queue.daemon.process().cpu_seconds();
  const Meter meter(queue.stage);
  std::this_thread::sleep_for(10s);
  const Measurement idle = meter.stop(0);
  return fmt::format("idle, the daemon takes {:.2f}% of a core and PostgreSQL {:.2f}%",
                     (queue.daemon.process().cpu_seconds() - cpu_before) / idle.seconds * 100,
                     idle.postgres_cpu / idle.seconds * 100);
}

std::list<test::RawSocket> park_polls(const ServedQueue& queue) {
  std::list<test::RawSocket> polls;
  for (int poll = 0; poll < 1'000; ++poll) {
    polls.emplace_back(queue.port)
        .send(
            fmt::format("GET /api/v1/pop/queue/idle{}?wait=true&timeout=600000 HTTP/1.1\r\n\r\n", poll % 10));
  }
  HttpClient client(queue.port);
  if (!test::eventually([&] { return client.get("/metrics/prometheus").contains("long_polls 1000\n"); }))
    throw std::runtime_error("the long polls are not all waiting");
  return polls;
}

Measurement push_beside_polls(Stage& stage) {
  ServedQueue queue(stage);
  const double health_alone = health_check_millis(queue);
  const auto polls = park_polls(queue);
  const std::string note = fmt::format("a health check takes {:.2f} ms, and {:.2f} ms without the polls; {}",
                                       health_check_millis(queue), health_alone, describe_idling(queue));
  Measurement measured = push_all(queue, {.batch = 1});
  measured.note = note;
  return measured;
}

Measurement ack_beside_polls(Stage& stage) {
  ServedQueue queue(stage);
  const Workload workload = workload_for(stage, 1);
  load(*queue.site, "in", workload);
  const auto polls = park_polls(queue);
  return consume(queue, 1, Finish::ack, workload.count);
}

const Cases http_cases{
    {"http-push-100", "push 100 with ids, into one partition a request",
     [](Stage& stage) { return push(stage, {}); }},
    {"http-ack-100", "pop 100 and acknowledge them",
     [](Stage& stage) { return load_and_consume(stage, 100, Finish::ack); }},
    {"http-transaction-100", "pop 100, then acknowledge and push them in one transaction",
     [](Stage& stage) { return load_and_consume(stage, 100, Finish::transaction); }},
    {"http-push-1", "push 1 with an id; an eighth of the count",
     [](Stage& stage) { return push(stage, {.batch = 1}); }},
    {"http-ack-1", "pop 1 and acknowledge it; an eighth of the count",
     [](Stage& stage) { return load_and_consume(stage, 1, Finish::ack); }},
    {"http-transaction-1", "pop 1, then acknowledge and push it in one transaction; an eighth of the count",
     [](Stage& stage) { return load_and_consume(stage, 1, Finish::transaction); }},

    {"http-push-100-spread", "push 100 with ids, each into another partition",
     [](Stage& stage) { return push(stage, {.spread = true}); }, false, "http-push-100"},
    {"http-push-100-history", "push 100 when the dedupe window holds ten times the count, of rising ids",
     [](Stage& stage) { return push(stage, {.history = stage.workload.count * 10}); }, false,
     "http-push-100"},
    {"http-push-100-random", "the same with random ids",
     [](Stage& stage) { return push(stage, {.random_ids = true, .history = stage.workload.count * 10}); },
     false, "http-push-100"},
    {"http-ack-100-backlog", "pop 100 and acknowledge them, from a backlog of 25 times the count",
     [](Stage& stage) { return load_and_consume(stage, 100, Finish::ack, 25); }, false, "http-ack-100"},
    {"http-ack-1-idle", "pop 1 and acknowledge it, beside 100,000 idle partitions",
     [](Stage& stage) { return consume_among_many(stage, stage.workload.partitions); }, false, "http-ack-1"},
    {"http-ack-1-wide", "pop 1 and acknowledge it, each from another of 100,000 partitions",
     [](Stage& stage) { return consume_among_many(stage, 100'000); }, false, "http-ack-1"},
    {"http-push-1-parked", "push 1 while 1,000 long polls wait; also idle CPU and health checks",
     push_beside_polls, false, "http-push-1"},
    {"http-ack-1-parked", "pop 1 and acknowledge it while 1,000 long polls wait", ack_beside_polls, false,
     "http-ack-1"},
};

}  // namespace
}  // namespace ackbridge::bench
