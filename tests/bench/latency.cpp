// One hop at a steady 1,000 messages a second.
#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <stdexcept>

#include "bench/directions.h"
#include "bench/http_load.h"
#include "support/sites/cue.h"

namespace ackbridge::bench {
namespace {

using Times = std::vector<Clock::time_point>;

// Each sends one message at a time. There are several, so that a slow reply does not delay the next message.
constexpr size_t producer_count = 8;

struct Hop {
  void produce(size_t first) {
    test::RedisClient redis(stage.redis->port());
    std::optional<HttpClient> http;
    if (from_queue) http.emplace(port);
    for (size_t n = first; n < sent.size(); n += producer_count) {
      const test::Sample made = sample(n, stage.workload);
      std::this_thread::sleep_until(sent[n] = start + std::chrono::milliseconds(n));
      if (from_queue) {
        http->call("push", fmt::format(R"({{"items":[{{"queue":"in","partition":"{}","payload":{}}}]}})",
                                       made.partition, made.body));
      } else {
        redis.add("in", {{"_payload", made.body}});
      }
      confirmed[n] = Clock::now();
    }
  }

  void consume() {
    test::RedisClient redis(stage.redis->port());
    std::optional<HttpClient> http;
    if (to_queue) http.emplace(port);
    std::string after = "0";
    for (size_t count = 0; count < sent.size();) {
      if (Clock::now() > start + test::patience) throw std::runtime_error("some messages never arrived");
      std::string bodies;
      if (to_queue) {
        bodies = http->call(
            "pop/queue/"
            "out?consumerGroup=g&subscriptionMode=all&wait=true&timeout=1000&partitions=0&autoAck=true");
      } else if (const auto read = redis.call({"XREAD", "BLOCK", "1000", "STREAMS", "out", after});
                 !read.items.empty()) {
        for (const test::RedisReply& entry : read[0][1].items) bodies += entry[1][1].text;
        after = read[0][1].items.back()[0].text;
      }
      const auto now = Clock::now();
      for (size_t at = bodies.find(R"({"n":)"); at != std::string::npos;
           at = bodies.find(R"({"n":)", at + 1), ++count) {
        received.at(test::number_in(std::string_view(bodies).substr(at), "n")) = now;
      }
    }
  }

  // Without the first tenth, in which partitions and connections are made.
  [[nodiscard]] double percentile(const Times& since, size_t percent) const {
    std::vector<double> waits;
    for (size_t n = since.size() / 10; n < since.size(); ++n) {
      waits.push_back(std::max(Seconds(received[n] - since[n]).count() * 1000, 0.0));
    }
    std::ranges::sort(waits);
    return waits[waits.size() * percent / 100];
  }

  Stage& stage;
  bool from_queue;
  bool to_queue;
  uint16_t port = test::free_port();
  Times sent = Times(std::min<size_t>(stage.workload.count, 3000));
  Times confirmed = sent;
  Times received = sent;
  Clock::time_point start;
};

Measurement one_hop(Stage& stage, const std::string& direction) {
  test::Rig rig = rig_for(stage, direction);
  Hop hop{stage, rig.source().is_queue(), rig.destination().is_queue()};
  std::string config = rig.config({.via = test::Via::direct});
  if (hop.from_queue || hop.to_queue) {
    config.insert(config.find(R"(url: "postgres)"),
                  fmt::format(R"(serve: {{listen: "127.0.0.1:{}"}}, )", hop.port));
  }
  const test::Daemon daemon(config);
  daemon.wait_ready();
  stage.checkpoint();

  const Meter meter(stage);
  hop.start = Clock::now();
  std::vector<std::future<void>> producers(producer_count);
  for (size_t first = 0; first < producer_count; ++first) {
    producers[first] = std::async(std::launch::async, &Hop::produce, &hop, first);
  }
  hop.consume();
  for (auto& producer : producers) producer.get();
  auto measured = meter.stop(hop.sent.size());
  measured.subject_cpu = daemon.process().cpu_seconds();
  measured.latency = {hop.percentile(hop.confirmed, 50), hop.percentile(hop.confirmed, 99),
                      hop.percentile(hop.sent, 99)};
  verify(rig.destination(), "out", hop.sent.size(), stage.workload.size);
  return measured;
}

Case latency_case(const std::string& direction) {
  return {"latency-" + direction, "one hop at 1,000 messages a second",
          [=](Stage& stage) { return one_hop(stage, direction); }};
}

const Cases latency_cases{latency_case("stream-stream"), latency_case("stream-queue"),
                          latency_case("queue-stream"), latency_case("queue-queue")};

}  // namespace
}  // namespace ackbridge::bench
