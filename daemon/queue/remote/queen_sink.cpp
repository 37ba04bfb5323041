#include "queue/remote/queen_sink.h"

#include "queue/remote/queen_api.h"

namespace ackbridge::queue::remote {
namespace {

class QueenWriter final : public Sink, public Publisher {
 public:
  QueenWriter(std::shared_ptr<Link> link, Destinations destinations)
      : link_(std::move(link)), destinations_(std::move(destinations)) {}

  Status send(const Outbox& outputs) override {
    queen::Items items;
    items.add(outputs, destinations_, epoch_);
    return queen::push(*link_, items);
  }

  Status open(std::string_view, const Tenure& tenure) override {
    epoch_ = tenure.epoch;
    return {};
  }
  Status commit(const Outbox& outputs, const Receipt&) override { return send(outputs); }
  Status revoke(std::string_view) override { return {}; }
  Result<std::vector<Signer>> signers() override { return {}; }
  Result<std::vector<Receipt>> receipts(std::string_view, uint64_t, size_t) override { return {}; }
  Status discard(std::string_view, uint64_t) override { return {}; }
  Status purge(std::string_view) override { return {}; }

 private:
  const std::shared_ptr<Link> link_;
  const Destinations destinations_;
  std::string epoch_;  // Empty in a publisher.
};

}  // namespace

std::unique_ptr<Sink> make_queen_sink(std::shared_ptr<Link> link, Destinations destinations) {
  return std::make_unique<QueenWriter>(std::move(link), std::move(destinations));
}

std::unique_ptr<Publisher> make_queen_publisher(std::shared_ptr<Link> link, Destinations destinations) {
  return std::make_unique<QueenWriter>(std::move(link), std::move(destinations));
}

}  // namespace ackbridge::queue::remote
