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

Texts Client::drain(PopRequest request) const {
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
  must(store->health());
  sql.rows("SELECT ackbridge.announce_reset(ackbridge.ensure_queue('q'))");
  sql.rows("UPDATE ackbridge.queues SET options = options || $1 WHERE name = 'q'", {options});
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
