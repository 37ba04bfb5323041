#pragma once

#include <doctest/doctest.h>

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "redis/broker.h"
#include "support/must.h"
#include "support/redis.h"

namespace ackbridge::test {

using Inputs = std::vector<const Input*>;
using Kind = Verdict::Kind;

// One consumer name, used as a route would. It keeps every batch alive.
class Consumer {
 public:
  Consumer(Broker& broker, const Subscription& subscription, const Destinations& local,
           const std::string& name);

  Source* operator->() { return source_.get(); }
  // What one read gives.
  Inputs read(size_t count_max = 250, Millis wait = 0ms);
  // Waits for exactly this many.
  Inputs read_all(size_t count);
  Status settle(const Inputs& inputs, Kind kind, Millis delay = 0ms);
  // Acknowledges the inputs, with a copy of each for every slot.
  Status forward(const Inputs& inputs);
  void take_over(const std::string& name);
  uint64_t vanished() { return must(source_->survey()).vanished; }

  Tenure tenure;

 private:
  std::unique_ptr<Source> source_;
  std::vector<std::unique_ptr<Encoder>> encoders_;
  std::deque<std::unique_ptr<Batch>> batches_;
};

// A server, a broker on it, and the group `g` of the stream `in`.
struct RedisFixture {
  explicit RedisFixture(Words arguments = {});

  // Makes the broker anew, as a restarted daemon would.
  void connect(const config::Redis& settings);
  Consumer open(const std::string& name, const Destinations& local = {{"out"}});
  // Entries `n 0`, `n 1` and so on, counting on from the last call.
  Words add(size_t count, const std::string& stream = "in");
  // Makes the header `key` the route's key.
  void use_keys();
  void add_keyed(const std::string& key, const std::string& body);
  Words consumers();

  RedisServer server;
  RedisClient& redis = server.client();
  std::unique_ptr<Broker> broker;
  Subscription subscription{.route = "r", .name = "in", .group = "g", .dead_letter_stream = "in:dead:g"};
  size_t added = 0;
};

config::Redis local_settings(uint16_t port);
Words ids_of(const Inputs& inputs);
Words bodies_of(const Inputs& inputs);
Outbox outbox_of(Broker& broker, const Destination& destination, const Words& bodies);

}  // namespace ackbridge::test
