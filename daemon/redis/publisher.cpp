#include <mutex>
#include <vector>

#include "redis/keys.h"
#include "redis/lua.h"
#include "redis/sink.h"
#include "redis/transaction.h"

namespace ackbridge::redis {
namespace {

class StreamPublisher final : public Publisher {
 public:
  StreamPublisher(std::shared_ptr<Server> server, Destinations destinations)
      : server_(std::move(server)), destinations_(std::move(destinations)), idle_(destinations_.size()) {}

  Status send(const Outbox& outputs) override {
    if (outputs.empty()) return {};
    const uint32_t slot = outputs[0].slot;
    std::unique_ptr<Channel> channel = borrow(slot);
    if (outputs.size() == 1) {
      Arena arena;
      const std::string_view bytes = outputs.bytes();
      VALUE_OR_RETURN(replies, channel->link.request({&bytes, 1}, 1, arena));
      if (replies[0].is(Reply::Type::error))
        return explain_refusal(channel->link, replies[0], destinations_[slot].name);
    } else {
      channel->transaction.add(outputs);
      RETURN_IF_FAILED(
          channel->transaction.commit(channel->link, {lua::publish, Command(channel->guard_key)}));
    }
    RETURN_IF_FAILED(channel->link.confirm());
    const std::scoped_lock lock(mutex_);
    idle_[slot].push_back(std::move(channel));
    return {};
  }

 private:
  // Each slot has its own, because in a cluster their streams may be on different servers.
  struct Channel {
    Channel(const StreamPublisher& publisher, const std::string& stream)
        : guard_key(key_prefix(stream) + "guard"),
          link(publisher.server_, stream, Link::Kind::roaming),
          transaction(publisher.destinations_, guard_key) {}

    std::string guard_key;
    Link link;
    Transaction transaction;
  };

  std::unique_ptr<Channel> borrow(uint32_t slot) {
    const std::scoped_lock lock(mutex_);
    auto& idle = idle_.at(slot);
    if (idle.empty()) return std::make_unique<Channel>(*this, destinations_[slot].name);
    std::unique_ptr<Channel> channel = std::move(idle.back());
    idle.pop_back();
    return channel;
  }

  std::shared_ptr<Server> server_;
  Destinations destinations_;
  std::mutex mutex_;
  std::vector<std::vector<std::unique_ptr<Channel>>> idle_;
};

}  // namespace

std::unique_ptr<Publisher> make_publisher(std::shared_ptr<Server> server, const Destinations& destinations) {
  return std::make_unique<StreamPublisher>(std::move(server), destinations);
}

}  // namespace ackbridge::redis
