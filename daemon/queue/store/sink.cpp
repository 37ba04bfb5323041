#include "queue/store/sink.h"

#include <algorithm>

namespace ackbridge::queue {
namespace {

PushItem to_item(const Record& record, const Destinations& destinations) {
  return {destinations.at(record.slot).name, record.partition.empty() ? default_partition : record.partition,
          record.id, record.bytes};
}

// Callers say "no bound" with the largest unsigned number.
int64_t to_bigint(uint64_t number) { return static_cast<int64_t>(std::min<uint64_t>(number, INT64_MAX)); }

class QueueSink final : public Sink {
 public:
  QueueSink(std::shared_ptr<Store> store, Destinations destinations)
      : store_(std::move(store)),
        database_(store_->engine().database),
        destinations_(std::move(destinations)) {}

  Status open(std::string_view name, const Tenure& tenure) override {
    name_ = name;
    epoch_ = tenure.epoch;
    return database_.perform("open_permit", {epoch_, name_, tenure.incarnation});
  }

  Status commit(const Outbox& outputs, const Receipt& receipt) override {
    if (epoch_.empty()) return fail(Fault::fenced, "`{}` has no permit", name_);
    const Authority authority{
        .epoch = epoch_, .name = name_, .receipt = receipt.number, .receipt_bytes = receipt.bytes};
    return commit_outputs(store_->engine(), {.authority = authority}, &outputs, destinations_);
  }

  Status revoke(std::string_view name) override { return database_.perform("revoke_permit", {epoch_, name}); }

  Result<std::vector<Signer>> signers() override {
    VALUE_OR_RETURN(rows, database_.call("list_signers", {epoch_}));
    return rows.map([](Row row) {
      return Signer{std::string(row.text()), row.flag(), static_cast<uint64_t>(row.number())};
    });
  }

  Result<std::vector<Receipt>> receipts(std::string_view name, uint64_t after, size_t count_max) override {
    VALUE_OR_RETURN(rows,
                    database_.call("list_receipts", {epoch_, name, to_bigint(after), to_bigint(count_max)}));
    return rows.map(
        [](Row row) { return Receipt{static_cast<uint64_t>(row.number()), decode_bytea(row.text())}; });
  }

  Status discard(std::string_view name, uint64_t through) override {
    return database_.perform("discard_receipts", {epoch_, name, to_bigint(through)});
  }

  Status purge(std::string_view epoch) override { return database_.perform("purge_epoch", {epoch}); }

 private:
  const std::shared_ptr<Store> store_;
  Database& database_;
  const Destinations destinations_;
  std::string name_;
  std::string epoch_;
};

class QueuePublisher final : public Publisher {
 public:
  QueuePublisher(std::shared_ptr<Store> store, Destinations destinations)
      : store_(std::move(store)), destinations_(std::move(destinations)) {}

  Status send(const Outbox& outputs) override {
    std::vector<PushItem> items;
    items.reserve(outputs.size());
    for (size_t index = 0; index < outputs.size(); ++index)
      items.push_back(to_item(outputs[index], destinations_));
    RETURN_IF_FAILED(store_->push(items));
    return {};
  }

 private:
  const std::shared_ptr<Store> store_;
  const Destinations destinations_;
};

}  // namespace

Status commit_outputs(Engine& engine, Commit commit, const Outbox* outputs,
                      const Destinations& destinations) {
  const size_t count = outputs != nullptr ? outputs->size() : 0;
  std::vector<Append> appends;
  appends.reserve(count);
  for (size_t index = 0; index < count; ++index)
    appends.push_back({to_item((*outputs)[index], destinations)});
  VALUE_OR_RETURN(committed, commit_without_duplicates(engine, commit, appends));
  if (committed == Committed::is_stale) return fail(Fault::fenced, "a partition's lease was lost");
  return {};
}

std::unique_ptr<Sink> make_queue_sink(std::shared_ptr<Store> store, Destinations destinations) {
  return std::make_unique<QueueSink>(std::move(store), std::move(destinations));
}

std::unique_ptr<Publisher> make_queue_publisher(std::shared_ptr<Store> store, Destinations destinations) {
  return std::make_unique<QueuePublisher>(std::move(store), std::move(destinations));
}

}  // namespace ackbridge::queue
