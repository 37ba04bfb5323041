#include "cli/test_run.h"

#include <algorithm>

#include "cli/wiring.h"
#include "queue/payload/payload.h"
#include "redis/layout.h"
#include "route/runner.h"

namespace ackbridge::cli {
namespace {

// Every output that was encoded, whether or not it lands. A record's bytes are its index here.
struct Recording {
  std::vector<ObservedOutput> outputs;
  Outbox landed;
};

class RecordingEncoder final : public Encoder {
 public:
  RecordingEncoder(std::unique_ptr<Encoder> real, Recording& recording)
      : real_(std::move(real)), recording_(recording) {}

  Status encode(const Output& output, std::string& bytes) const override {
    std::string stored;
    RETURN_IF_FAILED(real_->encode(output, stored));
    bytes += std::to_string(recording_.outputs.size());
    ObservedOutput& copy = recording_.outputs.emplace_back(ObservedOutput{
        std::string(output.message.body), {}, std::string(output.id), std::string(output.partition)});
    for (const Field& header : output.message.headers) copy.headers.emplace_back(header.name, header.value);
    return {};
  }

 private:
  std::unique_ptr<Encoder> real_;
  Recording& recording_;
};

class RecordingPublisher final : public Publisher {
 public:
  explicit RecordingPublisher(Recording& recording) : recording_(recording) {}

  Status send(const Outbox& outputs) override {
    recording_.landed.append(outputs);
    return {};
  }

 private:
  Recording& recording_;
};

// Refuses the outputs that a broker of its kind could not encode, and records the others.
class RecordingBroker final : public Broker {
 public:
  RecordingBroker(bool is_queue, Recording& recording) : is_queue_(is_queue), recording_(recording) {}

  std::unique_ptr<Encoder> make_encoder(const Destination& destination) override {
    return std::make_unique<RecordingEncoder>(
        is_queue_ ? queue::make_payload_encoder() : redis::make_encoder(destination), recording_);
  }
  std::unique_ptr<Publisher> make_publisher(const Destinations&) override {
    return std::make_unique<RecordingPublisher>(recording_);
  }

  // A runner uses none of these.
  [[nodiscard]] std::string address() const override { return {}; }
  [[nodiscard]] size_t best_batch() const override { return 1; }
  Status ping() override { return {}; }
  Result<std::vector<Finding>> inspect(const Subscription*, const Destinations&) override { return {}; }
  std::unique_ptr<Source> make_source(const Subscription&, const Destinations&) override { return nullptr; }
  std::unique_ptr<Sink> make_sink(const Destinations&) override { return nullptr; }

 private:
  bool is_queue_;
  Recording& recording_;
};

route::Plan recording_plan(const config::Route& route, const Setup& setup, Recording& recording) {
  WiredBrokers brokers;
  const auto add = [&](const std::string& name, bool is_queue) {
    brokers[name] = {.broker = std::make_shared<RecordingBroker>(is_queue, recording), .is_queue = is_queue};
  };
  add(route.broker, route.from_queue);
  for (const config::Slot& slot : route.out) add(slot.broker, slot.to_queue);
  return make_plan(route, setup, brokers);
}

// As the route's source would deliver it.
Input input_of(const config::RouteTest& test, const config::Route& route, const route::Plan& plan,
               Arena& arena) {
  const std::span<Field> headers = arena.make<Field>(test.headers.size());
  std::ranges::transform(test.headers, headers.begin(),
                         [](const auto& header) { return Field{header.first, header.second}; });
  Input input{.message = {test.body, headers}, .id = test.id, .failures = test.attempt - 1};
  if (route.from_queue) input.key = test.partition;
  if (plan.source.key_of) {
    const auto key = plan.source.key_of(input.message, arena);
    (key ? input.key : input.fault) = key ? *key : arena.copy(key.error().message);
  }
  return input;
}

std::string outcome_name(Verdict::Kind kind) {
  if (kind == Verdict::Kind::ack) return "ack";
  if (kind == Verdict::Kind::drop) return "drop";
  return kind == Verdict::Kind::dead_letter ? "dead_letter" : "retry";
}

}  // namespace

Result<Observed> run_route_test(const config::RouteTest& test, const Setup& setup) {
  const config::Route& route = *std::ranges::find(setup.config.routes, test.route, &config::Route::name);
  Recording recording;
  const route::Plan plan = recording_plan(route, setup, recording);
  VALUE_OR_RETURN(worker, plan.handler ? plan.handler->make_worker() : std::unique_ptr<Worker>());

  const route::Outlets outlets(plan);
  Arena arena;
  const Input input = input_of(test, route, plan, arena);
  const Input* const inputs[] = {&input};
  route::Tray tray;
  RETURN_IF_FAILED(route::Runner(plan, outlets, std::move(worker)).run(inputs, tray));
  recording.landed.append(tray.outputs);

  Observed observed{outcome_name(tray.verdicts.front().kind), tray.verdicts.front().reason};
  for (size_t index = 0; index < recording.landed.size(); ++index) {
    const Record record = recording.landed[index];
    observed.out[plan.slots[record.slot].name].push_back(
        std::move(recording.outputs[std::stoul(std::string(record.bytes))]));
  }
  return observed;
}

}  // namespace ackbridge::cli
