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

std::string serving(const test::Site& site, uint16_t port) {
  return fmt::format(R"(brokers: {{queue: {{url: "{}", serve: {{listen: "127.0.0.1:{}"}}}}}})",
                     database_url(site), port);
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
std::string transaction(const json::Value& messages, std::string_view queue) {
  std::string json = R"({"operations":[)";
  json.reserve(messages.text.size());
  for (const json::Value& message : messages) {
    append_address(json += R"({"type":"ack","consumerGroup":"g",)", message);
    json.append(R"(},{"type":"push","items":[{"queue":")").append(queue);
    json.append(R"(","partition":)").append(member(message, "partition"));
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

Measurement run_clients(const Stage& stage, uint16_t port, size_t clients, size_t count, const Step& step) {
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
  return measured;
}

Measurement ServedQueue::run(size_t clients, size_t count, const Step& step) {
  stage.checkpoint();
  const double cpu_before = daemon.process().cpu_seconds();
  Measurement measured = run_clients(stage, port, clients, count, step);
  measured.subject_cpu = daemon.process().cpu_seconds() - cpu_before;
  measured.peak_memory_bytes = daemon.process().peak_memory_bytes();
  return measured;
}

Workload workload_for(const Stage& stage, size_t batch) {
  Workload workload = stage.workload;
  if (batch == 1) workload.count = std::max<size_t>(workload.count / 8, 1);
  return workload;
}

std::string push_request(const Pushes& pushes, const Workload& workload, size_t first) {
  std::mt19937_64 random(pushes.history + first);
  std::string json = R"({"items":[)";
  for (size_t n = first; n < std::min(first + pushes.batch, workload.count); ++n) {
    json +=
        fmt::format(R"({{"queue":"{}","partition":"k{}","transactionId":"{:018x}{:018x}","payload":{}}},)",
                    pushes.queue, (pushes.spread ? n : n / pushes.batch) % workload.partitions,
                    pushes.random_ids ? random() : pushes.history + n, random(), sample(n, workload).body);
  }
  return json.replace(json.size() - 1, 1, "]}");
}

Step pushing(const Pushes& pushes, const Workload& workload, bool timed) {
  std::vector<std::string> requests;
  for (size_t first = 0; timed && first < workload.count; first += pushes.batch)
    requests.push_back(push_request(pushes, workload, first));
  return [=, requests = std::move(requests),
          next = std::make_shared<std::atomic<size_t>>()](HttpClient& client) {
    const size_t first = next->fetch_add(pushes.batch);
    if (first >= workload.count) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      return size_t{0};
    }
    timed ? client.call("push", requests[first / pushes.batch])
          : client.call("push", push_request(pushes, workload, first));
    return std::min(pushes.batch, workload.count - first);
  };
}

Step consuming(const Pops& pops, size_t stored) {
  const std::string pop =
      fmt::format("pop/queue/{}?consumerGroup=g&subscriptionMode=all&wait=true&timeout=200&batch={}",
                  pops.queue, pops.batch);
  return [=, seen = std::make_shared<std::vector<std::atomic<bool>>>(stored)](HttpClient& client) {
    size_t count = 0;
    const std::string_view text = client.call(pop);
    if (text.empty()) return count;
    const auto popped = json::Document::parse(text, {.depth = 3}).value();
    const json::Value& messages = *popped.root().find("messages");
    for (const json::Value& message : messages) {
      const auto n = test::number_in(member(message, "data"), "n");
      if (seen->at(n).exchange(true)) throw std::runtime_error("a message was delivered twice");
      ++count;
    }
    if (count == 0) return count;
    const std::string_view reply = pops.forward_to.empty()
                                       ? client.call("ack/batch", acknowledgments(messages))
                                       : client.call("transaction", transaction(messages, pops.forward_to));
    if (reply.substr(0, 200).contains(R"("success":false)")) throw std::runtime_error(std::string(reply));
    return count;
  };
}

}  // namespace ackbridge::bench
