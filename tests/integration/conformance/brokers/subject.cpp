#include "integration/conformance/brokers/subject.h"

#include "config/load.h"
#include "integration/conformance/each.h"
#include "queue/remote/broker.h"
#include "queue/store/broker.h"
#include "redis/broker.h"

namespace ackbridge::test {
namespace {

constexpr size_t plenty_of_bytes = size_t{1} << 24;

struct BrokerMaker {
  auto operator()(const config::Redis& settings) const { return redis::make_broker("b", settings); }
  auto operator()(const config::Remote& settings) const { return queue::remote::make_broker("b", settings); }
  auto operator()(const config::Queue& settings) const {
    return queue::make_broker(std::make_shared<queue::Store>("b", settings));
  }
};

}  // namespace

Texts bodies(const Inputs& inputs) {
  Texts texts;
  for (const auto* input : inputs) texts.emplace_back(input->message.body);
  return texts;
}

Texts bodies(const std::vector<Sample>& samples) {
  Texts texts;
  for (const auto& sample : samples) texts.push_back(sample.body);
  return texts;
}

std::vector<Verdict> acks(const Inputs& inputs) {
  std::vector<Verdict> verdicts;
  for (const auto* input : inputs) verdicts.push_back({.input = input});
  return verdicts;
}

Inputs Consumer::read(size_t count) {
  Inputs inputs;
  REQUIRE(eventually([&] {
    must(source->renew());
    must(source->survey());
    const auto& batch =
        batches.emplace_back(must(source->read(count - inputs.size(), plenty_of_bytes, 50ms)));
    for (const auto& input : batch->inputs) inputs.push_back(&input);
    return inputs.size() >= count;
  }));
  REQUIRE(inputs.size() == count);
  return inputs;
}

bool Consumer::reads_nothing() const {
  return throughout(100ms, [&] { return must(source->read(100, plenty_of_bytes, 20ms))->inputs.empty(); });
}

void Consumer::settle(const std::vector<Verdict>& verdicts, uint64_t receipt) const {
  must(source->settle({.verdicts = verdicts, .receipt = receipt}));
}

void Consumer::take_over(const std::string& name) const {
  must(source->revoke(name));
  REQUIRE(must(source->lead()));
  must(source->adopt(name));
}

std::optional<Holder> Consumer::holder(const std::string& name) const {
  for (const auto& other : must(source->holders())) {
    if (other.name == name) return other;
  }
  return std::nullopt;
}

EachBroker::EachBroker() : site(each_of(site_kinds()).make()) {
  const auto parsed = config::parse("brokers: {b: " + site->settings(Via::proxy) + "}", "test.yaml");
  if (!parsed) FAIL(config::render(parsed.error()));
  broker = std::visit(BrokerMaker{}, parsed->brokers.front().settings);
}

void EachBroker::put(const Texts& texts, const std::string& partition) const {
  std::vector<Sample> samples;
  for (const auto& text : texts) {
    samples.push_back({.body = text, .partition = partition});
    if (!site->is_queue()) samples.back().headers = {{"key", partition}};
  }
  site->put("in", samples);
}

void EachBroker::order_by_key() {
  if (site->is_queue()) return;
  subscription.key_of = [](const Message& message, Arena&) { return message.headers.front().value; };
}

Consumer EachBroker::open(const std::string& name) const {
  Consumer consumer{.source = broker->make_source(subscription, destinations)};
  consumer.tenure = must(consumer.source->open(name, "receipts of " + name));
  must(consumer.source->lead());
  return consumer;
}

Outbox EachBroker::outbox(const Texts& texts, uint32_t slot) const {
  const auto encoder = broker->make_encoder(destinations[slot]);
  Outbox outputs;
  for (const auto& text : texts) {
    must(outputs.add({.slot = slot, .message = {.body = text}, .partition = "p"}, *encoder));
  }
  return outputs;
}

Texts EachBroker::stored(const std::string& name) const { return bodies(site->stored(name)); }

}  // namespace ackbridge::test
