#include "fixture.h"

namespace ackbridge::test {

Consumer::Consumer(Broker& broker, const Subscription& subscription, const Destinations& local,
                   const std::string& name)
    : source_(broker.make_source(subscription, local)) {
  for (const Destination& destination : local) encoders_.push_back(broker.make_encoder(destination));
  tenure = must(source_->open(name, ""));
}

Inputs Consumer::read(size_t count_max, Millis wait) {
  Inputs inputs;
  for (const Input& input : batches_.emplace_back(must(source_->read(count_max, 1 << 24, wait)))->inputs) {
    inputs.push_back(&input);
  }
  return inputs;
}

Inputs Consumer::read_all(size_t count) {
  Inputs inputs;
  REQUIRE(eventually([&] {
    for (const Input* input : read(count - inputs.size(), 100ms)) inputs.push_back(input);
    return inputs.size() == count;
  }));
  return inputs;
}

Status Consumer::settle(const Inputs& inputs, Kind kind, Millis delay) {
  std::vector<Verdict> verdicts;
  for (const Input* input : inputs) verdicts.push_back({input, kind, input->failures + 1, delay, "because"});
  return source_->settle({verdicts});
}

Status Consumer::forward(const Inputs& inputs) {
  std::vector<Verdict> verdicts;
  Outbox outputs;
  for (const Input* input : inputs) {
    verdicts.push_back({input});
    for (uint32_t slot = 0; slot < encoders_.size(); ++slot) {
      must(outputs.add({slot, input->message}, *encoders_[slot]));
    }
  }
  return source_->settle({verdicts, &outputs});
}

void Consumer::take_over(const std::string& name) {
  must(source_->revoke(name));
  must(source_->adopt(name));
}

RedisFixture::RedisFixture(Words arguments) : server(std::move(arguments)) {
  connect(local_settings(server.port()));
}

void RedisFixture::connect(const config::Redis& settings) { broker = redis::make_broker("main", settings); }

Consumer RedisFixture::open(const std::string& name, const Destinations& local) {
  return {*broker, subscription, local, name};
}

Words RedisFixture::add(size_t count, const std::string& stream) {
  std::vector<Words> commands;
  while (commands.size() < count) commands.push_back({"XADD", stream, "*", "n", std::to_string(added++)});
  Words ids;
  for (const RedisReply& reply : redis.pipeline(commands)) ids.push_back(reply.text);
  return ids;
}

void RedisFixture::use_keys() {
  subscription.key_of = [](const Message& message, Arena&) -> Result<std::string_view> {
    if (message.headers.empty()) return fail(Fault::rejected, "no key");
    return message.headers[0].value;
  };
}

void RedisFixture::add_keyed(const std::string& key, const std::string& body) {
  redis.add("in", {{"_payload", body}, {"h:key", key}});
}

Words RedisFixture::consumers() {
  Words names;
  for (const RedisReply& consumer : redis.call({"XINFO", "CONSUMERS", "in", "g"}).items) {
    const std::string& name = consumer.field("name").text;
    if (!name.starts_with("ackbridge-waiting:")) names.push_back(name);
  }
  return names;
}

config::Redis local_settings(uint16_t port) { return {.host = "127.0.0.1", .port = port}; }

Words ids_of(const Inputs& inputs) {
  Words ids;
  for (const Input* input : inputs) ids.emplace_back(input->id);
  return ids;
}

Words bodies_of(const Inputs& inputs) {
  Words bodies;
  for (const Input* input : inputs) bodies.emplace_back(input->message.body);
  return bodies;
}

Outbox outbox_of(Broker& broker, const Destination& destination, const Words& bodies) {
  Outbox outputs;
  for (const std::string& body : bodies) {
    must(outputs.add({.message = {.body = body}}, *broker.make_encoder(destination)));
  }
  return outputs;
}

}  // namespace ackbridge::test
