#include "queue/store/broker.h"

#include <algorithm>

#include "queue/payload/names.h"
#include "queue/payload/payload.h"
#include "queue/store/console.h"
#include "queue/store/sink.h"
#include "queue/store/source.h"

namespace ackbridge::queue {
namespace {

class QueueBroker final : public Broker {
 public:
  explicit QueueBroker(std::shared_ptr<Store> store) : store_(std::move(store)) {}

  [[nodiscard]] std::string address() const override { return store_->engine().database.address(); }
  [[nodiscard]] size_t best_batch() const override { return 4'000; }
  Status ping() override { return store_->health(); }

  Result<std::vector<Finding>> inspect(const Subscription* subscription,
                                       const Destinations& destinations) override {
    VALUE_OR_RETURN(findings, store_->engine().database.inspect());
    std::ranges::move(check_names(subscription, destinations), std::back_inserter(findings));
    return findings;
  }

  std::unique_ptr<Source> make_source(const Subscription& subscription, const Destinations& local) override {
    return make_queue_source(store_, subscription, local);
  }
  std::unique_ptr<Sink> make_sink(const Destinations& destinations) override {
    return make_queue_sink(store_, destinations);
  }
  std::unique_ptr<Publisher> make_publisher(const Destinations& destinations) override {
    return make_queue_publisher(store_, destinations);
  }
  std::unique_ptr<Encoder> make_encoder(const Destination& /*destination*/) override {
    return make_payload_encoder();
  }
  Result<std::unique_ptr<Console>> make_console(const Subscription& subscription) override {
    return make_queue_console(store_, subscription);
  }

 private:
  const std::shared_ptr<Store> store_;
};

}  // namespace

std::unique_ptr<Broker> make_broker(std::shared_ptr<Store> store) {
  return std::make_unique<QueueBroker>(std::move(store));
}

}  // namespace ackbridge::queue
