#include "bench/http_load.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <random>
#include <stdexcept>

#include "json/document.h"
#include "support/sites/cue.h"

namespace ackbridge::bench {
namespace {

size_t clients_for(size_t batch) { return batch == 1 ? 64 : 16; }

std::string serving(const test::Site& site, uint16_t port) {
  return fmt::format(R"(brokers: {{queue: {{url: "{}", serve: {{listen: "127.0.0.1:{}"}}}}}})",
                     database_url(site), port);
}

// The request for the messages from `first` on. The history has the smallest bodies that the workload allows.
std::string push_request(const Pushes& pushes, Workload workload, size_t first) {
  const bool is_history = first < pushes.history;
  const size_t end =
      std::min(first + pushes.batch, is_history ? pushes.history : pushes.history + workload.count);
  if (is_history) workload.size = 16;
  std::mt19937_64 random(first);
  std::string json = R"({"items":[)";
  for (size_t n = first; n < end; ++n) {
    json += fmt::format(
        R"({{"queue":"out","partition":"k{}","transactionId":"{:018x}{:018x}","payload":{}}},)",
        (pushes.spread ? n : n / pushes.batch) % workload.partitions, pushes.random_ids ? random() : n,
        random(), sample(is_history ? n : n - pushes.history, workload).body);
  }
  return json.replace(json.size() - 1, 1, "]}");
}

std::string_view member(const json::Value& object, std::string_view name) { return object.find(name)->text; }

void append_address(std::string& json, const json::Value& message) {
  json.append(R"("transactionId":)").append(member(message, "transactionId"));
  json.append(R"(,"partitionId":)").append(member(message, "partitionId"));
  json.append(R"(,"leaseId":)").append(member(message, "leaseId"));
}

std::string acknowledgments(const json::Value& messages) {
  std::string json = R"({"consumerGroup":"g","acknowledgments":[)";
  for (const json::Value& message : messages) {
    append_address(json += '{', message);
    json += "},";
  }
  return json.replace(json.size() - 1, 1, "]}");
}

// Each output's id is derived from its input, as a careful client's would be.
std::string transaction(const json::Value& messages) {
  std::string json = R"({"operations":[)";
  json.reserve(messages.text.size());
  for (const json::Value& message : messages) {
    append_address(json += R"({"type":"ack","consumerGroup":"g",)", message);
    json.append(R"(},{"type":"push","items":[{"queue":"out","partition":)")
        .append(member(message, "partition"));
    json.append(R"(,"transactionId":)").append(member(message, "transactionId"));
    json.append(R"(,"payload":)").append(member(message, "data")).append("}]},");
  }
  return json.replace(json.size() - 1, 1, "]}");
}

}  // namespace

std::string_view HttpClient::exchange(std::string_view prefix, std::string_view target,
                                      std::string_view body) {
  request_ = fmt::format(
      "{} {}{} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
      "Content-Length: {}\r\n\r\n",
      body.empty() ? "GET" : "POST", prefix, target, body.size());
  socket_.send(request_ += body);
  response_.clear();
  while (!response_.contains("\r\n\r\n")) read_more();
  const size_t head_size = response_.find("\r\n\r\n") + 4;
  const size_t length_at = std::string_view(response_).substr(0, head_size).find("Content-Length: ");
  const size_t length = length_at == std::string::npos ? 0 : std::stoul(response_.substr(length_at + 16, 12));
  while (response_.size() < head_size + length) read_more();
  if (!response_.starts_with("HTTP/1.1 20")) throw std::runtime_error(response_);
  return std::string_view(response_).substr(head_size);
}

void HttpClient::read_more() {
  const std::string more = socket_.read();
  if (more.empty()) throw std::runtime_error("the daemon closed a connection");
  response_ += more;
}

std::string database_url(const test::Site& site) {
  const std::string settings = site.settings(test::Via::direct);
  const size_t begin = settings.find("postgresql://");
  return settings.substr(begin, settings.find('"', begin) - begin);
}

ServedQueue::ServedQueue(Stage& its_stage)
    : stage(its_stage),
      site(test::queue_site(stage.postgres)),
      sql(database_url(*site)),
      daemon(serving(*site, port)) {
  daemon.wait_ready();
}

Measurement ServedQueue::run(size_t clients, size_t count, const std::function<size_t(HttpClient&)>& step) {
  stage.checkpoint();
  const double cpu_before = daemon.process().cpu_seconds();
  const Meter meter(stage);
  Measurement measured;
  std::atomic<size_t> finished = 0;
  const auto work = [&] {
    HttpClient client(port);
    for (auto busy_at = Clock::now(); finished < count;) {
      const size_t more = step(client);
      const size_t before = finished.fetch_add(more);
      if (before < count && before + more >= count) measured = meter.stop(before + more);
      if (more > 0) busy_at = Clock::now();
      if (Clock::now() - busy_at > test::patience) throw std::runtime_error("the clients are stuck");
    }
  };
  std::vector<std::future<void>> running(clients);
  for (auto& client : running) client = std::async(std::launch::async, work);
  for (auto& client : running) client.get();
  measured.subject_cpu = daemon.process().cpu_seconds() - cpu_before;
  measured.peak_memory_bytes = daemon.process().peak_memory_bytes();
  return measured;
}

Workload workload_for(const Stage& stage, size_t batch) {
  Workload workload = stage.workload;
  if (batch == 1) workload.count = std::max<size_t>(workload.count / 8, 1);
  return workload;
}

Measurement push_all(ServedQueue& queue, const Pushes& pushes) {
  const Workload workload = workload_for(queue.stage, pushes.batch);
  const auto push = [&](size_t count, const auto& request_from) {
    std::atomic<size_t> next = 0;
    return queue.run(clients_for(pushes.batch), count, [&](HttpClient& client) -> size_t {
      const size_t first = next.fetch_add(pushes.batch);
      if (first >= count) {
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        return 0;
      }
      client.call("push", request_from(first));
      return std::min(pushes.batch, count - first);
    });
  };
  push(pushes.history, [&](size_t first) { return push_request(pushes, workload, first); });
  while (!queue.site->take("out").empty()) continue;

  std::vector<std::string> requests;
  for (size_t first = 0; first < workload.count; first += pushes.batch)
    requests.push_back(push_request(pushes, workload, pushes.history + first));
  auto measured =
      push(workload.count, [&](size_t first) { return std::string_view(requests[first / pushes.batch]); });
  verify(*queue.site, "out", workload.count, workload.size);
  return measured;
}

Measurement consume(ServedQueue& queue, size_t batch, Finish finish, size_t stored) {
  const Workload workload = workload_for(queue.stage, batch);
  const std::string pop =
      fmt::format("pop/queue/in?consumerGroup=g&subscriptionMode=all&wait=true&timeout=200&batch={}", batch);
  const std::string count_acked = "SELECT coalesce(sum(consumed), 0) FROM ackbridge.cursors";
  const long long acked_before = queue.sql.number(count_acked);
  std::vector<std::atomic<bool>> seen(stored);

  auto measured = queue.run(clients_for(batch), workload.count, [&](HttpClient& client) -> size_t {
    const std::string_view text = client.call(pop);
    if (text.empty()) return 0;
    const auto popped = json::Document::parse(text, {.depth = 3}).value();
    const json::Value& messages = *popped.root().find("messages");
    size_t count = 0;
    for (const json::Value& message : messages) {
      if (seen.at(test::number_in(member(message, "data"), "n")).exchange(true)) {
        throw std::runtime_error("a message was delivered twice");
      }
      ++count;
    }
    const std::string_view reply = finish == Finish::ack ? client.call("ack/batch", acknowledgments(messages))
                                                         : client.call("transaction", transaction(messages));
    if (reply.substr(0, 200).contains(R"("success":false)")) throw std::runtime_error(std::string(reply));
    return count;
  });
  const auto delivered = std::ranges::count_if(seen, [](const auto& flag) { return flag.load(); });
  if (queue.sql.number(count_acked) - acked_before != delivered)
    throw std::runtime_error("the cursors do not match what was acknowledged");
  if (finish == Finish::transaction) verify(*queue.site, "out", workload.count, workload.size);
  return measured;
}

}  // namespace ackbridge::bench
