// The queue under routes, once it holds a great deal, and as an outbox.
#include <fmt/format.h>

#include <atomic>
#include <future>

#include "bench/http_load.h"

namespace ackbridge::bench {
namespace {

using namespace std::chrono_literals;

template <class Work>
double seconds_for(const Work& work) {
  const auto start = Clock::now();
  work();
  return Seconds(Clock::now() - start).count();
}

Measurement forward_after_history(Stage& stage) {
  test::Rig rig(test::queue_site(stage.postgres), nullptr);
  Workload history = stage.workload;
  history.count *= 25;
  load(rig.source(), "in", history);
  test::Sql(database_url(rig.source())).rows("SELECT ackbridge.seek('in', 'r', NULL, 'infinity')");
  return drain(stage, rig, {});
}

// A route gives up on every message. They are listed and replayed, and then the mended route delivers them.
Measurement replay_dead_letters(Stage& stage) {
  ServedQueue queue(stage);
  Workload workload = stage.workload;
  workload.count = workload.count * 5 / 2;
  load(*queue.site, "in", workload);
  const auto config = [&](const char* slot) {
    return test::config_of({.slot = slot, .via = test::Via::direct}, *queue.site, *queue.site);
  };
  test::Daemon daemon(config("partition_by: body.missing"));
  const auto settle = [&](const char* outcome) {
    return seconds_for([&] { await_count(workload.count, [&] { return daemon.settled("r", outcome); }); });
  };
  const auto command = [&](const char* verb) {
    const test::Finished finished =
        test::run({{test::build_path("ackbridge"), "dlq", verb, "r", "-c", daemon.config_path()},
                   {fmt::format("ADMIN_PORT={}", daemon.admin_port())}},
                  1h);
    if (finished.status != 0) throw std::runtime_error(finished.errors);
  };
  const double to_fail = settle("dead_letter");
  daemon.stop();
  const double to_list = seconds_for([&] { command("list"); });
  const double to_page = seconds_for([&] { HttpClient(queue.port).call("dlq?queue=in"); });

  stage.checkpoint();
  const Meter meter(stage);
  command("replay");
  Measurement measured = meter.stop(workload.count);
  daemon.configure(config(""));
  daemon.start();
  measured.note = fmt::format(
      "dead-lettering took {:.1f} s, `dlq list` {:.2f} s, a page over HTTP {:.2f} s, and delivering them "
      "{:.1f} s",
      to_fail, to_list, to_page, settle("ack"));
  verify(*queue.site, "out", workload.count, workload.size);
  return measured;
}

// The example's route, while eight sessions push `batch` messages in each transaction.
Measurement outbox_to_stream(Stage& stage, size_t batch) {
  const Workload workload = workload_for(stage, batch);
  const std::string url = stage.postgres.fresh_url();
  const test::Daemon daemon(test::read_file(test::source_path("config/examples/outbox.yaml")),
                            {.environment = {"POSTGRES_URL=" + url, "REDIS_URL=" + stage.redis->url()}});
  daemon.wait_ready();
  stage.checkpoint();

  std::atomic<size_t> next = 0;
  const auto produce = [&] {
    test::Sql sql(url);
    sql.rows(fmt::format(R"(PREPARE push(bigint, bigint) AS
        SELECT count(ackbridge.push('events', rpad('{{"n":' || n, {}) || '}}', 'k' || n % {}))
        FROM generate_series($1, $2 - 1) n)",
                         workload.size - 1, workload.partitions));
    for (size_t first = 0; (first = next.fetch_add(batch)) < workload.count;)
      sql.rows(fmt::format("EXECUTE push({}, {})", first, std::min(first + batch, workload.count)));
  };
  const Meter meter(stage);
  std::vector<std::future<void>> sessions(8);
  for (auto& session : sessions) session = std::async(std::launch::async, produce);
  for (auto& session : sessions) session.get();
  await_count(workload.count, [&] { return daemon.settled("outbox", "ack"); });
  Measurement measured = meter.stop(workload.count);
  measured.subject_cpu = daemon.process().cpu_seconds();
  measured.peak_memory_bytes = daemon.process().peak_memory_bytes();
  verify(*test::stream_site(stage.redis), "events", workload.count, workload.size);
  return measured;
}

// Every table sees rows come and go. Autovacuum comes once a minute, so their size settles only after a few.
Measurement steady_traffic(Stage& stage) {
  constexpr size_t batch = 10;
  constexpr size_t minutes = 8;
  constexpr auto step_time = 10ms;
  constexpr size_t per_minute = batch * (1min / step_time);
  ServedQueue queue(stage);
  HttpClient(queue.port)
      .call(
          "configure",
          R"({"queue":"in","retentionEnabled":true,"completedRetentionSeconds":10,"dedupWindowSeconds":20})");
  Workload workload = stage.workload;
  workload.count = minutes * per_minute;
  const Step push = pushing({.batch = batch, .random_ids = true, .queue = "in"}, workload, false);
  const Step pop = consuming({batch}, workload.count);
  std::string sizes;
  size_t sent = 0;
  const auto start = Clock::now();
  Measurement measured = queue.run(1, workload.count, [&](HttpClient& client) {
    std::this_thread::sleep_until(start + sent / batch * step_time);
    if (push(client) != pop(client)) throw std::runtime_error("a pop did not get what was pushed");
    sent += batch;
    if (sent % per_minute == 0) {
      sizes += ' ' + queue.sql.text(
                         "SELECT round(sum(pg_total_relation_size(relid)) / 1e6) FROM pg_stat_user_tables");
    }
    return batch;
  });
  measured.note = fmt::format("MB of tables and indexes after each {} messages:{}", per_minute, sizes);
  return measured;
}

const Cases queue_cases{
    {"queue-queue-history", "forward from a queue that holds 25 times the count, already consumed",
     forward_after_history, false, "queue-queue"},
    {"queue-dead-letters", "replay 2.5 times the count of dead letters", replay_dead_letters, false},
    {"outbox-100", "push in SQL, 100 to a transaction, and forward to a stream",
     [](Stage& stage) { return outbox_to_stream(stage, 100); }, false},
    {"outbox-1", "the same with one to a transaction; an eighth of the count",
     [](Stage& stage) { return outbox_to_stream(stage, 1); }, false},
    {"steady-traffic", "the tables' size at 1,000 messages a second with retention; takes 8 minutes",
     steady_traffic, false},
};

}  // namespace
}  // namespace ackbridge::bench
