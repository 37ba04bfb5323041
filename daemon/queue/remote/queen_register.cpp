#include "queue/remote/queen_register.h"

#include "core/json_builder.h"
#include "json/document.h"

namespace ackbridge::queue::remote {

QueenRegister::QueenRegister(std::shared_ptr<Link> link, std::string partition)
    : link_(std::move(link)), partition_(std::move(partition)) {}

QueenRegister::~QueenRegister() {
  if (borrowed_.deliveries.empty()) return;
  // If this fails, the lease runs out by itself.
  std::ignore = queen::ack(*link_, own_group, std::vector{queen::Ack{borrowed_.deliveries.data(), "retry"}});
}

Result<bool> QueenRegister::borrow() {
  // A pop of a leased partition looks like one of an empty partition, until a blank entry is there.
  for (const bool adds_blank : {false, true}) {
    if (!borrowed_.deliveries.empty()) break;
    if (adds_blank) RETURN_IF_FAILED(add("", ""));
    VALUE_OR_RETURN(popped, queen::pop(*link_, {.queue = own_queue,
                                                .partition = partition_,
                                                .group = own_group,
                                                .count = 10'000,
                                                .lease = own_lease}));
    borrowed_ = std::move(popped);
  }
  return !borrowed_.deliveries.empty();
}

std::vector<Holder> QueenRegister::holders() const {
  std::vector<Holder> holders;
  for (const queen::Delivery& delivery : borrowed_.deliveries) {
    const auto entry = json::Document::parse(delivery.payload);
    const json::Value* name = entry ? entry->root().find("name") : nullptr;
    const json::Value* destination = entry ? entry->root().find("destination") : nullptr;
    if (name != nullptr && destination != nullptr && !destination->string.empty())
      holders.push_back({std::string(name->string), true, true, std::string(destination->string)});
  }
  return holders;
}

Status QueenRegister::replace(std::string_view name, std::string_view destination) {
  // The new one first: a crash in between leaves both.
  if (!destination.empty()) RETURN_IF_FAILED(add(name, destination));
  std::vector<queen::Ack> acks;
  acks.reserve(borrowed_.deliveries.size());
  for (const queen::Delivery& delivery : borrowed_.deliveries) acks.push_back({&delivery});
  RETURN_IF_FAILED(queen::ack(*link_, own_group, acks));
  borrowed_ = {};
  return {};
}

Status QueenRegister::add(std::string_view name, std::string_view destination) {
  queen::Items entry;
  entry.add(own_queue, partition_, "", JsonObject().add("name", name).add("destination", destination).text());
  return queen::push(*link_, entry);
}

}  // namespace ackbridge::queue::remote
