#include "redis/broker.h"

#include <mutex>

#include "redis/layout.h"
#include "redis/sink.h"
#include "redis/source.h"
#include "redis/transaction.h"

namespace ackbridge::redis {
namespace {

class RedisBroker final : public Broker {
 public:
  RedisBroker(std::string name, const config::Redis& settings)
      : server_(std::make_shared<Server>(std::move(name), settings)),
        link_(server_, "", Link::Kind::roaming) {}

  [[nodiscard]] std::string address() const override { return server_->address(); }
  [[nodiscard]] size_t best_batch() const override { return 250; }

  Status ping() override {
    const std::scoped_lock lock(mutex_);
    return link_.call(Command("PING"));
  }

  Result<std::vector<Finding>> inspect(const Subscription* subscription,
                                       const Destinations& destinations) override {
    RETURN_IF_FAILED(ping());
    Destinations streams = destinations;
    if (subscription != nullptr)
      streams.insert(streams.end(), {{subscription->name}, {subscription->dead_letter_stream}});
    std::vector<Finding> findings;
    const std::scoped_lock lock(mutex_);
    for (const Destination& stream : streams) {
      if (stream.name.empty()) continue;
      if (const Status vetted = vet_stream(link_, stream.name); !vetted)
        findings.push_back({true, vetted.error().message});
    }
    return findings;
  }

  std::unique_ptr<Source> make_source(const Subscription& subscription, const Destinations& local) override {
    return redis::make_source(server_, subscription, local);
  }
  std::unique_ptr<Sink> make_sink(const Destinations& destinations) override {
    return redis::make_sink(server_, destinations);
  }
  std::unique_ptr<Publisher> make_publisher(const Destinations& destinations) override {
    return redis::make_publisher(server_, destinations);
  }
  std::unique_ptr<Encoder> make_encoder(const Destination& destination) override {
    return redis::make_encoder(destination);
  }

 private:
  std::shared_ptr<Server> server_;
  std::mutex mutex_;
  Link link_;
};

}  // namespace

std::unique_ptr<Broker> make_broker(std::string name, const config::Redis& settings) {
  return std::make_unique<RedisBroker>(std::move(name), settings);
}

}  // namespace ackbridge::redis
