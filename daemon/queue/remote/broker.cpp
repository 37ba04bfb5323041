#include "queue/remote/broker.h"

#include "core/json_text.h"
#include "json/document.h"
#include "queue/payload/names.h"
#include "queue/remote/bridge_client.h"
#include "queue/remote/encoder.h"
#include "queue/remote/queen_register.h"
#include "queue/remote/queen_sink.h"
#include "queue/remote/queen_source.h"

namespace ackbridge::queue::remote {
namespace {

class RemoteBroker final : public Broker {
 public:
  RemoteBroker(std::string name, const config::Remote& settings)
      : link_(std::make_shared<Link>(std::move(name), settings)), queen_api_only_(settings.queen_api_only) {}

  [[nodiscard]] std::string address() const override { return link_->url(); }
  // With the queues, since Queen refuses a repeat only in the queue and partition that has the first.
  [[nodiscard]] std::string receipt_address(const Destinations& destinations) const override {
    std::string text = address() + (queen_api_only_ ? " with `protocol: queen`" : "");
    for (const Destination& destination : destinations) {
      if (!destination.name.empty()) text += ", queue `" + destination.name + '`' + destination.partitioning;
    }
    return text;
  }
  [[nodiscard]] size_t best_batch() const override { return 2'000; }

  Status ping() override {
    RETURN_IF_FAILED(is_ackbridge());
    return {};
  }

  Result<std::vector<Finding>> inspect(const Subscription* subscription,
                                       const Destinations& destinations) override {
    VALUE_OR_RETURN(has_bridge, is_ackbridge());
    RETURN_IF_FAILED(queen::depth(*link_, own_queue, own_group));  // Tries the token.
    std::vector<Finding> findings = check_names(subscription, destinations);
    if ((!has_bridge || queen_api_only_) && subscription == nullptr && !destinations.empty()) {
      findings.push_back(
          {false, fmt::format("{} keeps no receipts, so it refuses a repeat only within its dedupe "
                              "window: make that longer than any outage",
                              address())});
    }
    return findings;
  }

  std::unique_ptr<Source> make_source(const Subscription& subscription, const Destinations& local) override {
    if (uses_bridge()) return make_bridge_source(link_, subscription, local);
    const std::lock_guard lock(mutex_);
    auto& memory = memories_[{subscription.name, subscription.group}];
    if (!memory) memory = make_queen_memory();
    return make_queen_source(link_, memory, subscription, local);
  }

  std::unique_ptr<Sink> make_sink(const Destinations& destinations) override {
    return uses_bridge() ? make_bridge_sink(link_, destinations) : make_queen_sink(link_, destinations);
  }

  std::unique_ptr<Publisher> make_publisher(const Destinations& destinations) override {
    return make_queen_publisher(link_, destinations);
  }

  std::unique_ptr<Encoder> make_encoder(const Destination&) override { return remote::make_encoder(); }

  Result<std::unique_ptr<Console>> make_console(const Subscription& subscription) override {
    return uses_bridge() ? make_bridge_console(link_, subscription) : Broker::make_console(subscription);
  }

 private:
  Result<bool> is_ackbridge() {
    VALUE_OR_RETURN(body, link_->expect({.target = "/health"}));
    const auto health = json::Document::parse(body);
    if (!health || health->root().find("status") == nullptr) {
      return link_->failure(
          Fault::outage, fmt::format("{} is no queue; its /health answers: {}", address(), printable(body)));
    }
    const json::Value* engine = health->root().find("engine");
    return engine != nullptr && engine->string == "ackbridge";
  }

  // In doubt the bridge: it fails against Queen, whereas Queen's API would ignore an ackbridge's receipts.
  bool uses_bridge() { return !queen_api_only_ && is_ackbridge().value_or(true); }

  const std::shared_ptr<Link> link_;
  const bool queen_api_only_;
  std::mutex mutex_;
  std::map<std::pair<std::string, std::string>, std::shared_ptr<QueenMemory>> memories_;
};

}  // namespace

std::unique_ptr<Broker> make_broker(std::string name, const config::Remote& settings) {
  return std::make_unique<RemoteBroker>(std::move(name), settings);
}

}  // namespace ackbridge::queue::remote
