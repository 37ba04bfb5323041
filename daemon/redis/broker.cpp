#include "redis/broker.h"

#include <mutex>

#include "redis/console.h"
#include "redis/inspection.h"
#include "redis/keys.h"
#include "redis/layout.h"
#include "redis/link.h"
#include "redis/sink.h"
#include "redis/source.h"
#include "redis/transaction.h"

namespace ackbridge::redis {
namespace {

constexpr const char* probe_key = "ackbridge:ping";

class RedisBroker final : public Broker {
 public:
  RedisBroker(std::string name, const config::Redis& settings)
      : server_(std::make_shared<Server>(std::move(name), settings)),
        link_(server_, probe_key, Link::Kind::roaming) {}

  [[nodiscard]] std::string address() const override { return server_->address(); }
  [[nodiscard]] std::string receipt_address(const Destinations& destinations) const override {
    return fmt::format("{} (keys `{}*`)", address(),
                       receipt_prefix(leading_stream(destinations), server_->is_cluster()));
  }
  [[nodiscard]] size_t best_batch() const override { return 1'000; }

  Status ping() override {
    const std::scoped_lock lock(mutex_);
    server_->consult_sentinels(sentinel_);
    // A node answers PING while its cluster is down.
    RETURN_IF_FAILED(link_.call(server_->is_cluster() ? Command("EXISTS", probe_key) : Command("PING")));
    RETURN_IF_FAILED(link_.replicas_required());
    return {};
  }

  Result<std::vector<Finding>> inspect(const Subscription* subscription,
                                       const Destinations& destinations) override {
    return redis::inspect(server_, subscription, destinations);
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
  Result<std::unique_ptr<Console>> make_console(const Subscription& subscription) override {
    return redis::make_console(server_, subscription);
  }

 private:
  std::shared_ptr<Server> server_;
  std::mutex mutex_;
  Link link_;
  std::unique_ptr<Connection> sentinel_;
};

}  // namespace

std::unique_ptr<Broker> make_broker(std::string name, const config::Redis& settings) {
  return std::make_unique<RedisBroker>(std::move(name), settings);
}

}  // namespace ackbridge::redis
