// The queue's HTTP API. The clients share the machine with the daemon and PostgreSQL, so they do as
// little as a client can.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <stdexcept>

#include "bench/drain.h"
#include "json/document.h"
#include "support/raw_socket.h"
#include "support/sites/cue.h"

namespace ackbridge::bench {
namespace {

class Client {
 public:
  explicit Client(uint16_t port) : socket_(port) {}

  // The response's body, valid until the next call. A POST if `body` is not empty.
  std::string_view call(std::string_view target, std::string_view body = {}) {
    socket_.send(
        fmt::format("{} /api/v1/{} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
                    "Content-Length: {}\r\n\r\n{}",
                    body.empty() ? "GET" : "POST", target, body.size(), body));
    response_.clear();
    while (!response_.contains("\r\n\r\n")) read_more();
    const size_t head_size = response_.find("\r\n\r\n") + 4;
    const size_t length_at = std::string_view(response_).substr(0, head_size).find("Content-Length: ");
    const size_t length =
        length_at == std::string::npos ? 0 : std::stoul(response_.substr(length_at + 16, 12));
    while (response_.size() < head_size + length) read_more();
    if (!response_.starts_with("HTTP/1.1 20")) throw std::runtime_error(response_);
    return std::string_view(response_).substr(head_size);
  }

 private:
  void read_more() {
    const std::string more = socket_.read();
    if (more.empty()) throw std::runtime_error("the daemon closed a connection");
    response_ += more;
  }

  test::RawSocket socket_;
  std::string response_;
};

// A daemon that serves a new database, and clients that each send `batch` messages at a time.
class Trial {
 public:
  Trial(Stage& stage, size_t batch)
      : stage_(stage),
        site_(test::queue_site(stage.postgres)),
        workload_(stage.workload),
        clients_(batch == 1 ? 64 : 16) {
    if (batch == 1) workload_.count = std::max<size_t>(workload_.count / 8, 1);
  }

  test::Site& site() { return *site_; }
  [[nodiscard]] const Workload& workload() const { return workload_; }

  // Each client repeats `step`, which returns how many messages it finished, until all are.
  Measurement run(const std::function<size_t(Client&)>& step) {
    const uint16_t port = test::free_port();
    std::string settings = site_->settings(test::Via::direct);
    settings.insert(1, fmt::format(R"(serve: {{listen: "127.0.0.1:{}"}}, )", port));
    const test::Daemon daemon(fmt::format("brokers: {{queue: {}}}", settings));
    daemon.wait_ready();
    stage_.checkpoint();

    const double cpu_before = daemon.process().cpu_seconds();
    const Meter meter(stage_);
    Measurement measured;
    std::atomic<size_t> finished = 0;
    const auto work = [&] {
      Client client(port);
      for (auto busy_at = Clock::now(); finished < workload_.count;) {
        const size_t count = step(client);
        if (count > 0) busy_at = Clock::now();
        if (count > 0 && (finished += count) == workload_.count) measured = meter.stop(workload_.count);
        if (Clock::now() - busy_at > test::patience) throw std::runtime_error("the clients are stuck");
      }
    };
    std::vector<std::future<void>> clients(clients_);
    for (auto& client : clients) client = std::async(std::launch::async, work);
    for (auto& client : clients) client.get();
    if (finished != workload_.count) throw std::runtime_error("messages were delivered twice");
    measured.subject_cpu = daemon.process().cpu_seconds() - cpu_before;
    measured.peak_memory_bytes = daemon.process().peak_memory_bytes();
    measured.note = fmt::format("{} clients", clients_);
    return measured;
  }

 private:
  Stage& stage_;
  std::unique_ptr<test::Site> site_;
  Workload workload_;
  size_t clients_;
};

enum class Spread { one_partition, all_partitions };

// Every message has an id of its producer's choosing, so every one is checked for a duplicate.
Measurement push(Stage& stage, size_t batch, Spread spread) {
  Trial trial(stage, batch);
  const Workload& workload = trial.workload();
  std::vector<std::string> bodies((workload.count + batch - 1) / batch, R"({"items":[)");
  for (size_t n = 0; n < workload.count; ++n) {
    const size_t partition = (spread == Spread::one_partition ? n / batch : n) % workload.partitions;
    bodies[n / batch] +=
        fmt::format(R"({{"queue":"out","partition":"k{}","transactionId":"order-{}","payload":{}}},)",
                    partition, n, sample(n, workload).body);
  }
  for (std::string& body : bodies) body.replace(body.size() - 1, 1, "]}");

  std::atomic<size_t> next = 0;
  auto measured = trial.run([&](Client& client) -> size_t {
    const size_t index = next++;
    if (index >= bodies.size()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      return 0;
    }
    client.call("push", bodies[index]);
    return std::min(batch, workload.count - index * batch);
  });
  verify(trial.site(), "out", workload.count, workload.size);
  return measured;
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
  for (const json::Value& message : messages) {
    append_address(json += R"({"type":"ack","consumerGroup":"g",)", message);
    json.append(R"(},{"type":"push","items":[{"queue":"out","partition":)")
        .append(member(message, "partition"));
    json.append(R"(,"transactionId":)").append(member(message, "transactionId"));
    json.append(R"(,"payload":)").append(member(message, "data")).append("}]},");
  }
  return json.replace(json.size() - 1, 1, "]}");
}

enum class Finish { ack, transaction };

Measurement consume(Stage& stage, size_t batch, Finish finish) {
  Trial trial(stage, batch);
  const Workload& workload = trial.workload();
  load(trial.site(), "in", workload);
  const std::string pop =
      fmt::format("pop/queue/in?consumerGroup=g&subscriptionMode=all&wait=true&timeout=200&batch={}", batch);
  std::vector<std::atomic<bool>> seen(workload.count);

  auto measured = trial.run([&](Client& client) -> size_t {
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
  if (!trial.site().drained("in", "g"))
    throw std::runtime_error("the source still has unacknowledged messages");
  if (finish == Finish::transaction) verify(trial.site(), "out", workload.count, workload.size);
  return measured;
}

const Cases http_cases{
    {"http-push-100", "push 100 with ids, into one partition a request",
     [](Stage& stage) { return push(stage, 100, Spread::one_partition); }},
    {"http-push-100-spread", "push 100 with ids, each into another partition",
     [](Stage& stage) { return push(stage, 100, Spread::all_partitions); }, false},
    {"http-ack-100", "pop 100 and acknowledge them",
     [](Stage& stage) { return consume(stage, 100, Finish::ack); }},
    {"http-transaction-100", "pop 100, then acknowledge and push them in one transaction",
     [](Stage& stage) { return consume(stage, 100, Finish::transaction); }},
    {"http-push-1", "push 1 with an id; an eighth of the count",
     [](Stage& stage) { return push(stage, 1, Spread::one_partition); }},
    {"http-ack-1", "pop 1 and acknowledge it; an eighth of the count",
     [](Stage& stage) { return consume(stage, 1, Finish::ack); }},
    {"http-transaction-1", "pop 1, then acknowledge and push it in one transaction; an eighth of the count",
     [](Stage& stage) { return consume(stage, 1, Finish::transaction); }},
};

}  // namespace
}  // namespace ackbridge::bench
