#include "queue/remote/queen_api.h"

#include <xxhash.h>

#include <algorithm>
#include <array>

#include "core/json_builder.h"
#include "http/url.h"
#include "json/document.h"
#include "queue/remote/encoder.h"

namespace ackbridge::queue::remote::queen {
namespace {

using http::percent_encode;

// A reply, with the text that its values point into.
struct Reply {
  std::string text;
  std::optional<json::Document> document;

  [[nodiscard]] const json::Value& root() const { return document->root(); }
};

Result<std::shared_ptr<const Reply>> parse(const Link& link, Result<std::string> body) {
  RETURN_IF_FAILED(body);
  auto reply = std::make_shared<Reply>(std::move(*body));
  static constexpr std::array<std::string_view, 1> opaque{"data"};
  auto document = json::Document::parse(reply->text, {.opaque = opaque});
  if (!document) {
    return link.failure(Fault::outage,
                        fmt::format("{} is no queue; it answers: {}", link.url(), printable(reply->text)));
  }
  reply->document = std::move(*document);
  return reply;
}

std::string_view text_of(const json::Value& object, std::string_view name) {
  const json::Value* member = object.find(name);
  return member != nullptr && member->is_string() ? member->string : "";
}

bool succeeded(const json::Value& object) {
  const json::Value* success = object.find("success");
  return success != nullptr && success->boolean() == true;
}

int64_t whole_seconds(Millis time) { return std::chrono::ceil<std::chrono::seconds>(time).count(); }

JsonObject to_json(const Ack& ack, std::string_view group) {
  JsonObject object;
  object.add("transactionId", ack.delivery->transaction_id)
      .add("partitionId", ack.delivery->partition_id)
      .add("leaseId", ack.delivery->lease)
      .add("consumerGroup", group)
      .add("status", ack.status);
  if (!ack.error.empty()) object.add("error", ack.error);
  return object;
}

// Releases differ in whether they give a reason, so the text has to tell.
std::unexpected<Error> classify(const Link& link, std::string_view what, const json::Value& result) {
  const std::string_view error = text_of(result, "error");
  const auto mentions = [&](std::string_view words) { return error.contains(words); };
  Fault fault = Fault::outage;
  if (mentions("or expired lease")) {
    fault = Fault::fenced;
  } else if (text_of(result, "reason") == "duplicate" || mentions("duplicate key") ||
             mentions("unresolvable") || mentions("unknown transactionId")) {
    fault = Fault::rejected;
  }
  return link.failure(fault,
                      fmt::format("{} failed: {}", what, printable(error.empty() ? result.text : error)));
}

// Checks that the reply is a list of `count` results that are all accepted.
Status check_results(const Link& link, std::string_view what, const json::Value& reply, size_t count,
                     bool (*is_accepted)(const json::Value&)) {
  if (!reply.is_array()) return classify(link, what, reply);
  size_t accepted = 0;
  for (const json::Value& result : reply) {
    if (!is_accepted(result)) return classify(link, what, result);
    ++accepted;
  }
  if (accepted == count) return {};
  return link.failure(Fault::outage, fmt::format("{} of {} items has {} results", what, count, accepted));
}

}  // namespace

void Items::add(std::string_view queue, std::string_view partition, std::string_view id,
                std::string_view payload) {
  append_json_string(json_ += size_++ == 0 ? R"({"queue":)" : R"(,{"queue":)", queue);
  append_json_string(json_ += R"(,"partition":)", partition);
  if (!id.empty()) append_json_string(json_ += R"(,"transactionId":)", id);
  json_.append(R"(,"payload":)").append(payload) += '}';
}

void Items::add(const Outbox& outputs, const Destinations& destinations, std::string_view epoch) {
  const uint64_t seed = XXH3_64bits(epoch.data(), epoch.size());
  std::string derived;
  for (size_t index = 0; index < outputs.size(); ++index) {
    const Record record = outputs[index];
    if (record.id.empty() && !epoch.empty()) {
      const XXH128_hash_t hash = XXH3_128bits_withSeed(fingerprint_of(record).data(), fingerprint_size, seed);
      derived = fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
    }
    add(destinations[record.slot].name, record.partition, record.id.empty() ? derived : record.id,
        payload_of(record));
  }
}

Result<Popped> pop(Link& link, const Pop& request) {
  const std::string target = fmt::format(
      "/api/v1/pop/queue/{}{}{}?consumerGroup={}&subscriptionMode={}&batch={}&partitions={}&leaseSeconds={}"
      "&wait={}&timeout={}",
      percent_encode(request.queue), request.partition.empty() ? "" : "/partition/",
      percent_encode(request.partition), percent_encode(request.group),
      request.start_at_newest ? "new" : "all", request.count, request.partitions,
      whole_seconds(request.lease), request.wait > Millis(0), request.wait.count());
  auto body = link.expect({.target = target, .wait = request.wait});
  if (body && body->empty()) return Popped{};
  VALUE_OR_RETURN(reply, parse(link, std::move(body)));
  const json::Value* messages = reply->root().find("messages");
  if (messages == nullptr) return classify(link, "a pop", reply->root());

  Popped popped{.storage = reply, .bytes = 4 * reply->text.size()};  // With its index.
  for (const json::Value& message : *messages) {
    const json::Value* data = message.find("data");
    const Delivery& delivery = popped.deliveries.emplace_back(
        text_of(message, "id"), text_of(message, "transactionId"), text_of(message, "partitionId"),
        text_of(message, "partition"), text_of(message, "leaseId"), data != nullptr ? data->text : "null");
    if (delivery.transaction_id.empty() || delivery.partition_id.empty() || delivery.lease.empty()) {
      return link.failure(Fault::outage, "a popped message lacks its transactionId, partitionId or leaseId");
    }
  }
  return popped;
}

Status push(Link& link, const Items& items) {
  if (items.size() == 0) return {};
  VALUE_OR_RETURN(reply, parse(link, link.post("/api/v1/push", R"({"items":[)" + items.json() + "]}")));
  // Not `buffered`: that is a promise without fsync, and the same ids are safe to send again.
  return check_results(link, "a push", reply->root(), items.size(), [](const json::Value& result) {
    return text_of(result, "status") == "queued" || text_of(result, "status") == "duplicate";
  });
}

Status ack(Link& link, std::string_view group, std::span<const Ack> acks) {
  if (acks.empty()) return {};
  JsonArray items;
  for (const Ack& each : acks) items.add(to_json(each, group));
  const JsonObject body = JsonObject().add("consumerGroup", group).add("acknowledgments", items);
  VALUE_OR_RETURN(reply, parse(link, link.post("/api/v1/ack/batch", body.text())));
  return check_results(link, "an ack", reply->root(), acks.size(), succeeded);
}

Status transact(Link& link, std::string_view group, std::span<const Ack> acks, const Items& items) {
  JsonArray operations;
  operations.add(JsonObject().add("type", "push").add("items", RawJson{'[' + items.json() + ']'}));
  for (const Ack& each : acks) operations.add(to_json(each, group).add("type", "ack"));
  VALUE_OR_RETURN(reply, parse(link, link.post("/api/v1/transaction",
                                               JsonObject().add("operations", operations).text())));
  if (succeeded(reply->root())) return {};
  return classify(link, "a transaction", reply->root());
}

Status extend(Link& link, std::string_view lease, Millis time) {
  VALUE_OR_RETURN(reply, parse(link, link.post(fmt::format("/api/v1/lease/{}/extend", percent_encode(lease)),
                                               JsonObject().add("seconds", whole_seconds(time)).text())));
  const json::Value& root = reply->root();
  // Before 1.0 the reply is a list.
  if (succeeded(root.is_array() && root.descendants > 0 ? *root.begin() : root)) return {};
  return link.failure(Fault::fenced, "a lease has expired");
}

Result<std::string> configure(Link& link, std::string_view queue, Millis lease) {
  const auto body =
      JsonObject().add("queue", queue).add("options", JsonObject().add("leaseTime", whole_seconds(lease)));
  VALUE_OR_RETURN(reply, parse(link, link.post("/api/v1/configure", body.text())));
  const std::string_view id = text_of(reply->root(), "queueId");
  if (id.empty()) return classify(link, "a configure", reply->root());
  return std::string(id);
}

Result<std::optional<uint64_t>> depth(Link& link, std::string_view queue, std::string_view group) {
  const std::string target =
      fmt::format("/api/v1/resources/queues/{}/depth?group={}", percent_encode(queue), percent_encode(group));
  VALUE_OR_RETURN(response, link.ask({.target = target}));
  const auto document = json::Document::parse(response.body, {.depth = 1});
  const json::Value* pending =
      response.status == 200 && document ? document->root().find("pending") : nullptr;
  return pending != nullptr ? std::optional<uint64_t>(pending->integer()) : std::nullopt;
}

}  // namespace ackbridge::queue::remote::queen
