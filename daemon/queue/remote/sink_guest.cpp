#include <algorithm>
#include <mutex>

#include "queue/remote/guest.h"

namespace ackbridge::queue::remote {
namespace {

class SinkGuest final : public Guest {
 public:
  SinkGuest(Broker& queue, std::string name) : queue_(queue), name_(std::move(name)) {}

  Result<std::string> answer(Text call, Text packed) override {
    const std::lock_guard lock(call == "commit" ? committer_ : keeper_);
    if (call == "open" && !sink_) {
      return serve<Destinations, Tenure>(packed,
                                         [&](Destinations& destinations, const Tenure& tenure) -> Status {
                                           RETURN_IF_FAILED(check_destinations(destinations));
                                           destinations_ = std::move(destinations);
                                           sink_ = queue_.make_sink(destinations_);
                                           return sink_->open(name_, tenure);
                                         });
    }
    if (call == "commit") {
      return serve<std::vector<Record>, Receipt>(
          packed, [&](const auto& records, const Receipt& receipt) -> Status {
            VALUE_OR_RETURN(outputs, to_outbox(records, destinations_));
            return sink_->commit(outputs, receipt);
          });
    }
    if (call == "revoke") return serve<Text>(packed, [&](Text name) { return sink_->revoke(name); });
    if (call == "purge") return serve<Text>(packed, [&](Text epoch) { return sink_->purge(epoch); });
    if (call == "signers") return serve<>(packed, [&] { return sink_->signers(); });
    if (call == "discard") {
      return serve<Text, uint64_t>(
          packed, [&](Text name, uint64_t through) { return sink_->discard(name, through); });
    }
    if (call == "receipts") {
      return serve<Text, uint64_t, size_t>(packed, [&](Text name, uint64_t after, size_t count_max) {
        return sink_->receipts(name, after, std::min<size_t>(count_max, 1000));
      });
    }
    return unknown(call);
  }

 private:
  Broker& queue_;
  const std::string name_;
  Destinations destinations_;
  std::unique_ptr<Sink> sink_;
  std::mutex committer_;
  std::mutex keeper_;
};

}  // namespace

std::unique_ptr<Guest> make_sink_guest(Broker& queue, std::string name) {
  return std::make_unique<SinkGuest>(queue, std::move(name));
}

}  // namespace ackbridge::queue::remote
