#pragma once

#include <doctest/doctest.h>

#include <memory>
#include <string>
#include <vector>

#include "core/broker.h"
#include "support/must.h"
#include "support/sites/site.h"

namespace ackbridge::test {

using Texts = std::vector<std::string>;
using Inputs = std::vector<const Input*>;

template <class T>
bool fails_as(Fault fault, const Result<T>& result) {
  return !result && result.error().fault == fault;
}

Texts bodies(const Inputs& inputs);
Texts bodies(const std::vector<Sample>& samples);
std::vector<Verdict> acks(const Inputs& inputs);

// An open Source, and the batches that it has read.
struct Consumer {
  // Reads until it has `count` inputs.
  Inputs read(size_t count);
  [[nodiscard]] bool reads_nothing() const;
  void settle(const std::vector<Verdict>& verdicts, uint64_t receipt = 0) const;
  void take_over(const std::string& name) const;
  [[nodiscard]] std::optional<Holder> holder(const std::string& name) const;

  std::unique_ptr<Source> source;
  Tenure tenure;
  std::vector<std::unique_ptr<Batch>> batches;
};

// A test with this fixture runs once for each kind of broker. It reads `in` as group `g`, and writes `out`.
struct EachBroker {
  EachBroker();

  // JSON bodies. `partition` also travels as the header `key`.
  void put(const Texts& texts, const std::string& partition = "p") const;
  // Makes the header `key` a stream's key, as the partition is a queue's.
  void order_by_key();
  [[nodiscard]] Consumer open(const std::string& name) const;
  [[nodiscard]] Outbox outbox(const Texts& texts, uint32_t slot = 0) const;
  [[nodiscard]] Texts stored(const std::string& name = "out") const;

  std::unique_ptr<Site> site;
  std::unique_ptr<Broker> broker;
  Subscription subscription{
      .route = "r", .name = "in", .group = "g", .lease = 10min, .dead_letter_stream = "in:dead:g"};
  Destinations destinations{{.name = "out"}, {.name = "side"}};
};

}  // namespace ackbridge::test
