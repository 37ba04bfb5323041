// Clients of the queue's HTTP API. They share the machine with the daemon and PostgreSQL, so they do as
// little as a client can.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "bench/drain.h"
#include "support/raw_socket.h"

namespace ackbridge::bench {

class HttpClient {
 public:
  explicit HttpClient(uint16_t port) : socket_(port) {}

  // Both return the response's body, valid until the next request. This one is below /api/v1, and a POST if
  // `body` is not empty.
  std::string_view call(std::string_view target, std::string_view body = {}) {
    return exchange("/api/v1/", target, body);
  }
  std::string_view get(std::string_view path) { return exchange("", path, {}); }

 private:
  std::string_view exchange(std::string_view prefix, std::string_view target, std::string_view body);
  void read_more();

  test::RawSocket socket_;
  std::string request_;
  std::string response_;
};

// Each client repeats `step`, which returns how many messages it finished, until `count` are.
using Step = std::function<size_t(HttpClient&)>;
Measurement run_clients(const Stage& stage, uint16_t port, size_t clients, size_t count, const Step& step);
inline size_t clients_for(size_t batch) { return batch == 1 ? 64 : 16; }

// The URL of a queue site's database.
std::string database_url(const test::Site& site);

// A daemon that serves a new database.
class ServedQueue {
 public:
  explicit ServedQueue(Stage& stage);

  // As run_clients(), with the daemon's figures.
  Measurement run(size_t clients, size_t count, const Step& step);

  Stage& stage;
  const std::unique_ptr<test::Site> site;
  test::Sql sql;
  const uint16_t port = test::free_port();
  const test::Daemon daemon;
};

// Batch 1 takes an eighth of the stage's count.
Workload workload_for(const Stage& stage, size_t batch);

// Every message has an id of its producer's choosing, so every one is checked for a duplicate.
struct Pushes {
  size_t batch = 100;
  bool spread = false;      // Each message of a request goes to another partition.
  bool random_ids = false;  // Otherwise they rise, as the UUIDv7 of Queen's clients do.
  size_t history = 0;       // Ids that the queue has had before.
  std::string queue = "out";
};

// The body that pushes the workload's messages from `first` on.
std::string push_request(const Pushes& pushes, const Workload& workload, size_t first);
// Pushes the workload. It writes the requests beforehand, unless they are not `timed`.
Step pushing(const Pushes& pushes, const Workload& workload, bool timed = true);

struct Pops {
  size_t batch = 100;
  std::string forward_to;  // Unless empty, a transaction pushes each message to this queue with its ack.
  std::string queue = "in";
};

// Pops and acknowledges. Throws if it gets a message twice, or one whose `n` is not below `stored`.
Step consuming(const Pops& pops, size_t stored);

}  // namespace ackbridge::bench
