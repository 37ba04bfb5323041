#include "faults/runner/soak.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <functional>

#include "http/client.h"

namespace ackbridge::faults {
namespace {

using namespace std::chrono_literals;

// From a stream through two queues to a stream, and to a consumer over HTTP.
constexpr auto soak_config = R"(
brokers:
  redis: {redis}
  queue: {{url: "{queue}", serve: {{listen: "127.0.0.1:{port}"}}}}
plugins: "{plugins}"
routes:
  r:
    source: {{broker: redis, stream: in, trim: consumed, receipt_grace: 5s}}
    handler: puppet
    key: body.key
    workers: 4
    retry: {{attempts: 2, backoff: 1ms}}
    out: {{main: {{broker: queue, queue: first}}}}
  within:
    source: {{broker: queue, queue: first}}
    out: {{main: {{broker: queue, queue: second}}}}
  back:
    source: {{broker: queue, queue: second, receipt_grace: 5s}}
    out: {{main: {{broker: redis, stream: out}}}}
)";

struct Gauge {
  std::string_view name;
  double slack;  // What it may grow by besides a fifth, since small numbers jump.
  std::function<double()> read;
  std::vector<double> readings;

  // The first quarter is for warming up.
  [[nodiscard]] double peak_of_quarter(size_t quarter) const {
    const size_t size = readings.size() / 4;
    return std::ranges::max(std::span(readings).subspan((quarter - 1) * size, size));
  }
  [[nodiscard]] bool is_flat() const { return peak_of_quarter(4) <= peak_of_quarter(2) * 1.2 + slack; }
};

class Soak {
 public:
  explicit Soak(const Setting& setting)
      : database_(setting.postgres.create_database()),
        sql_(setting.postgres.url(database_)),
        queue_link_(setting.postgres.port()),
        daemon_(fmt::format(soak_config, fmt::arg("redis", streams_->settings(test::Via::proxy)),
                            fmt::arg("queue", setting.postgres.url(database_, queue_link_.port())),
                            fmt::arg("port", port_), fmt::arg("plugins", test::Route().plugins)),
                setting.daemon) {
    daemon_.wait_ready();
    for (const char* queue : {"first", "second"}) {
      constexpr auto options =
          R"({"retentionEnabled":true,"completedRetentionSeconds":10,"dedupWindowSeconds":10})";
      const auto reply =
          api_.post("/api/v1/configure", fmt::format(R"({{"queue":"{}","options":{}}})", queue, options));
      if (!reply || reply->status != 200) throw std::runtime_error("cannot set a queue's retention");
    }
  }

  std::vector<Gauge> gauges() {
    const auto count_in = [this](std::string_view folder) {
      const auto path = fmt::format("/proc/{}/{}", daemon_.process().pid(), folder);
      return static_cast<double>(std::ranges::distance(std::filesystem::directory_iterator(path)));
    };
    constexpr auto table_bytes =
        "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables WHERE schemaname = 'ackbridge'";
    return {
        {"memory, MB", 2, [this] { return static_cast<double>(daemon_.process().memory_bytes()) / 1e6; }},
        {"descriptors", 0, [=] { return count_in("fd"); }},
        {"threads", 0, [=] { return count_in("task"); }},
        {"tables, MB", 2, [this] { return static_cast<double>(sql_.number(table_bytes)) / 1e6; }},
        {"Redis, MB", 1, [this] { return static_cast<double>(used_memory(*redis_)) / 1e6; }},
    };
  }

  void produce(size_t count) {
    std::vector<test::Sample> samples(count);
    for (auto& sample : samples) sample = plot_.input(inputs_++);
    streams_->put("in", samples);
  }

  void consume() {
    take_away("out", &Checker::see_output);
    take_away("in:dead:r", &Checker::see_dead_letter);
    const auto popped = api_.get(
        "/api/v1/pop/queue/"
        "first?consumerGroup=web&subscriptionMode=all&batch=5000&partitions=50&autoAck=true");
    if (popped && popped->status == 200) ++full_pops_;
  }

  // Every route then makes new connections, threads and a consumer name.
  void cut_links() {
    streams_->proxy().cut();
    queue_link_.cut();
  }

  Violations finish() {
    std::ignore = test::eventually([&] { return consume(), checker_.judge(inputs_).total() == 0; });
    return checker_.judge(inputs_);
  }

  [[nodiscard]] size_t inputs() const { return inputs_; }
  [[nodiscard]] int full_pops() const { return full_pops_; }

 private:
  void take_away(const std::string& stream, void (Checker::*see)(const test::Sample&)) {
    const auto entries = redis_->client().entries(stream);
    if (entries.empty()) return;
    test::Words removal{"XDEL", stream};
    for (const auto& entry : entries) {
      (checker_.*see)({entry.field("_payload").value()});
      removal.push_back(entry.id);
    }
    redis_->call(removal);
  }

  std::shared_ptr<test::RedisServer> redis_ = std::make_shared<test::RedisServer>();
  std::unique_ptr<test::Site> streams_ = test::stream_site(redis_);
  std::string database_;
  test::Sql sql_;
  test::Proxy queue_link_;
  uint16_t port_ = test::free_port();
  test::Daemon daemon_;
  http::Client api_{{.url = fmt::format("http://127.0.0.1:{}", port_)}};
  Plot plot_{.keys = 50, .has_handler = true, .keeps_order = true};
  Checker checker_{plot_};
  size_t inputs_ = 0;
  int full_pops_ = 0;  // Those over HTTP that brought messages.
};

}  // namespace

bool soak(const Setting& setting, std::chrono::seconds duration) {
  constexpr test::Millis tick = 250ms;
  constexpr int ticks_per_reading = 4;
  constexpr int ticks_per_cut = 120;
  Soak run(setting);
  auto gauges = run.gauges();
  auto next = std::chrono::steady_clock::now();
  for (int ticks = 1; ticks <= std::max(duration, 4s) / tick; ++ticks) {
    run.produce(setting.rate * tick / 1s);
    std::this_thread::sleep_until(next = std::max(next + tick, std::chrono::steady_clock::now()));
    run.consume();
    if (ticks % ticks_per_reading == 0) {
      for (Gauge& gauge : gauges) gauge.readings.push_back(gauge.read());
    }
    if (ticks % ticks_per_cut == 0) run.cut_links();
  }

  fmt::print("the peak in each quarter of {} seconds:\n", duration.count());
  for (const Gauge& gauge : gauges) {
    fmt::print("{:<12}", gauge.name);
    for (const size_t quarter : {1, 2, 3, 4}) fmt::print("{:>8.1f}", gauge.peak_of_quarter(quarter));
    fmt::print("  {}\n", gauge.is_flat() ? "flat" : "GROWS");
  }
  const Violations violations = run.finish();
  fmt::print("{} messages: {}\n", run.inputs(), violations.text());
  if (run.full_pops() < duration / tick / 2) throw std::runtime_error("most pops over HTTP brought nothing");
  return violations.total() == 0 && std::ranges::all_of(gauges, &Gauge::is_flat);
}

}  // namespace ackbridge::faults
