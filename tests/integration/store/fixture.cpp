#include "fixture.h"

namespace ackbridge::queue {

Pushed Client::push(std::string_view payload, std::string_view id, std::string_view partition) const {
  const PushItem item{"q", partition, id, payload};
  return must(store->push({&item, 1})).at(0);
}

std::vector<Pushed> Client::push_numbers(int from, int to, bool with_ids, std::string_view partition) const {
  const Texts texts = numbers(from, to);
  std::vector<PushItem> items;
  for (const std::string_view text : texts) items.push_back({"q", partition, with_ids ? text : "", text});
  return must(store->push(items));
}

Popped Client::pop(PopRequest request) const {
  if (!request.queue && request.name_space.empty()) request.queue = "q";
  if (request.group.empty()) request.group = "g";
  if (request.subscription_mode.empty()) request.subscription_mode = "all";
  return must(store->pop(request));
}

Acked Client::ack(const Popped& popped, size_t index, AckStatus status) const {
  const AckItem item = ack_of(popped, index, status);
  return must(store->ack({&item, 1})).at(0);
}

Texts Client::drain(const PopRequest& request) const {
  Texts all;
  for (Popped popped; popped = pop(request), !popped.partitions.empty();) {
    for (const PoppedPartition& partition : popped.partitions) {
      const AckItem last{partition.messages.back().transaction_id(), partition.id.view(),
                         request.group.empty() ? "g" : request.group, popped.lease_id};
      REQUIRE(must(store->ack({&last, 1})).at(0).error == "");
    }
    for (std::string& payload : payloads(popped)) all.push_back(std::move(payload));
  }
  return all;
}

void Fixture::configure(const std::string& options) {
  const std::optional<std::string_view> value = options;
  must(store->command("SELECT ackbridge.configure('q', NULL, NULL, false, $1)", {&value, 1}));
}

Reader::Reader(const Client& client, const std::string& name, Subscription subscription) {
  subscription.name = "q";
  if (subscription.group.empty()) subscription.group = "g";
  source = make_broker(client.store)->make_source(subscription, {});
  tenure = must(source->open(name, ""));
}

std::unique_ptr<Batch> Reader::read(size_t count_max) const {
  return must(source->read(count_max, 1 << 20, test::patience));
}

bool Reader::finds_nothing() const { return must(source->read(1'000, 1 << 20, 0ms))->inputs.empty(); }

Status Reader::settle(const Batch& batch, const std::vector<Verdict::Kind>& kinds, size_t first,
                      Millis delay) const {
  std::vector<Verdict> verdicts;
  for (const Verdict::Kind kind : kinds) {
    const Input& input = batch.inputs.at(first++);
    verdicts.push_back({&input, kind, input.failures + 1, delay, "no good"});
  }
  return source->settle({verdicts});
}

void Reader::ack(const Batch& batch) const {
  must(settle(batch, std::vector(batch.inputs.size(), Verdict::Kind::ack)));
}

Texts payloads(const Batch& batch) {
  Texts texts;
  for (const Input& input : batch.inputs) texts.emplace_back(input.message.payload);
  return texts;
}

AckItem ack_of(const Popped& popped, size_t index, AckStatus status) {
  const PoppedPartition& partition = popped.partitions.at(0);
  return {partition.messages.at(index).transaction_id(), partition.id.view(), "g", popped.lease_id, status};
}

Texts payloads(const Popped& popped) {
  Texts texts;
  for (const PoppedPartition& partition : popped.partitions) {
    for (const PoppedMessage& message : partition.messages) texts.emplace_back(message.payload);
  }
  return texts;
}

Texts numbers(int from, int to) {
  Texts texts;
  for (int number = from; number < to; ++number) texts.push_back(std::to_string(number));
  return texts;
}

}  // namespace ackbridge::queue
