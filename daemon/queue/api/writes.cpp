// Pushes and acks, alone or together in a transaction.
#include <algorithm>

#include "core/json_text.h"
#include "queue/api/handlers.h"
#include "queue/api/input.h"

namespace ackbridge::queue::api {
namespace {

void open_result(std::string& json, size_t index) {
  json += R"({"index":)";
  append_number(json, static_cast<int64_t>(index));
}

PushItem read_address(Body& body, const json::Value& item, const Call& call) {
  return {.queue = body.required_string(item, "queue"),
          .partition = body.string(item, "partition").value_or(""),
          .transaction_id = body.string(item, "transactionId").value_or(""),
          .producer = call.request.caller};
}

std::string_view transaction_id_of(const PushItem& item, const Pushed& pushed) {
  return item.transaction_id.empty() ? pushed.message_id.view() : item.transaction_id;
}

AckStatus status_named(std::string_view name) {
  if (name == "completed" || name == "success" || name == "acked" || name == "ok")
    return AckStatus::completed;
  if (name == "retry") return AckStatus::retry;
  return name == "dlq" ? AckStatus::dlq : AckStatus::failed;
}

std::string_view read_group(Body& body, const json::Value& object) {
  return body.string(object, "consumerGroup").value_or("");
}

AckItem read_ack(Body& body, const json::Value& item, std::string_view group) {
  return {.transaction_id = body.string(item, "transactionId").value_or(""),
          .partition_id = body.string(item, "partitionId").value_or(""),
          .group = group,
          .lease_id = body.string(item, "leaseId").value_or(""),
          .status = status_named(body.string(item, "status").value_or("completed")),
          .error = body.string(item, "error").value_or("")};
}

Reply acknowledge(const Call& call, std::span<const AckItem> items) {
  auto results = call.store.ack(items);
  if (!results && results.error().fault == Fault::rejected) return std::unexpected(results.error());
  // Clients read a fault of the database from each item.
  const std::string outage = results ? "" : "ack failed: " + printable(results.error().message);
  std::string json = "[";
  json.reserve(items.size() * 160);
  size_t succeeded = 0;
  for (size_t index = 0; index < items.size(); ++index) {
    const Acked acked = results ? (*results)[index] : Acked{.error = outage};
    open_result(json, index);
    json += R"(,"transactionId":)";
    append_json_string(json, items[index].transaction_id);
    if (acked.error.empty()) {
      ++succeeded;
      json += R"(,"success":true,"error":null,"leaseReleased":true)";
    } else {
      json += fmt::format(R"(,"success":false,"error":{},"leaseReleased":false)", json_string(acked.error));
    }
    json += acked.dead_lettered ? R"(,"dlq":true)" : R"(,"dlq":false)";
    json += acked.noop ? R"(,"noop":true},)" : R"(,"noop":false},)";
  }
  close_list(json);
  call.activity.acked += succeeded;
  return http::Response{.body = std::move(json)};
}

struct Operations {
  std::vector<PushItem> pushes;
  std::vector<AckItem> acks;
  std::vector<std::string_view> required_leases;
  std::vector<bool> is_push;  // For each result, in the request's order.
};

void read_transactional_push(Body& body, const json::Value& item, const Call& call, Operations& operations) {
  PushItem& push = operations.pushes.emplace_back(read_address(body, item, call));
  const json::Value* payload = body.any(item, "payload");
  const json::Value* data = body.any(item, "data");
  if (data != nullptr && (payload == nullptr || payload->is_null())) payload = data;
  push.payload = payload != nullptr ? payload->text : "{}";
  push.trace_id = body.string(item, "traceId").value_or("");
  operations.is_push.push_back(true);
}

Result<Operations> read_operations(Body& body, const Call& call) {
  for (const std::string_view guard : {"kv", "timers"}) {
    if (const json::Value* list = body.array(body.root(), guard); list != nullptr && list->descendants > 0) {
      return fail(Fault::rejected, "`{}` is not supported, so nothing was committed", guard);
    }
  }
  Operations operations;
  if (const json::Value* leases = body.array(body.root(), "requiredLeases")) {
    for (const json::Value& lease : *leases) {
      if (!lease.is_string() && !lease.is_null()) body.refuse("`requiredLeases` must hold strings");
      if (!lease.string.empty()) operations.required_leases.push_back(lease.string);
    }
  }
  const json::Value* list = body.required_array(body.root(), "operations");
  RETURN_IF_FAILED(body.status());
  for (const json::Value& operation : *list) {
    const std::string_view type = body.required_string(operation, "type");
    if (type == "ack") {
      operations.acks.push_back(read_ack(body, operation, read_group(body, operation)));
      operations.is_push.push_back(false);
    } else if (type != "push") {
      body.refuse(
          fmt::format("an operation's `type` must be `push` or `ack`, not `{}`", printable(type, 40)));
    } else if (const json::Value* items = body.array(operation, "items")) {
      for (const json::Value& item : *items) read_transactional_push(body, item, call, operations);
    } else {
      read_transactional_push(body, operation, call, operations);
    }
    RETURN_IF_FAILED(body.status());
  }
  return operations;
}

http::Response rolled_back(std::string_view reason, std::string_view error) {
  return {
      .status = reason == "bad_request" ? 400 : 200,
      .body = fmt::format(R"({{"transactionId":"{}","success":false,"reason":"{}","error":{},"results":[]}})",
                          random_uuid().view(), reason, json_string(error))};
}

http::Response committed(const Operations& operations, const Transacted& outcome) {
  std::string json =
      fmt::format(R"({{"transactionId":"{}","success":true,"results":[)", random_uuid().view());
  json.reserve(json.size() + operations.is_push.size() * 160);
  size_t pushes = 0;
  size_t acks = 0;
  for (const bool is_push : operations.is_push) {
    open_result(json, pushes + acks);
    if (is_push) {
      const PushItem& item = operations.pushes[pushes];
      const Pushed& pushed = outcome.pushes[pushes++];
      json += R"(,"type":"push","success":true,"transactionId":)";
      append_json_string(json, transaction_id_of(item, pushed));
      json.append(R"(,"messageId":")").append(pushed.message_id.view()).append(R"(","queueName":)");
      append_json_string(json, item.queue);
      json += pushed.duplicate ? R"(,"duplicate":true},)" : "},";
    } else {
      json += R"(,"type":"ack","success":true,"transactionId":)";
      append_json_string(json, operations.acks[acks].transaction_id);
      json += outcome.acks[acks++].dead_lettered ? R"(,"error":null,"dlq":true},)"
                                                 : R"(,"error":null,"dlq":false},)";
    }
  }
  close_list(json);
  json += '}';
  return {.body = std::move(json)};
}

Reply try_to_transact(const Call& call) {
  VALUE_OR_RETURN(body, Body::parse(call.request));
  VALUE_OR_RETURN(operations, read_operations(body, call));
  VALUE_OR_RETURN(outcome,
                  call.store.transact({operations.pushes, operations.acks, operations.required_leases}));
  if (!outcome.reason.empty()) return rolled_back(outcome.reason, outcome.error);
  call.activity.pushed += std::ranges::count(outcome.pushes, false, &Pushed::duplicate);
  call.activity.acked += outcome.acks.size();
  return committed(operations, outcome);
}

}  // namespace

Reply push(const Call& call) {
  VALUE_OR_RETURN(body, Body::parse(call.request));
  const json::Value* list = body.required_array(body.root(), "items");
  RETURN_IF_FAILED(body.status());
  std::vector<PushItem> items;
  items.reserve(list->descendants / 3);
  for (const json::Value& item : *list) {
    items.push_back(read_address(body, item, call));
    const json::Value* payload = body.any(item, "payload");
    if (payload == nullptr) body.refuse_missing(item, "payload");
    RETURN_IF_FAILED(body.status());
    items.back().payload = payload->text;
  }

  VALUE_OR_RETURN(results, call.store.push(items));
  std::string json = "[";
  json.reserve(items.size() * 192);
  for (size_t index = 0; index < items.size(); ++index) {
    const Pushed& pushed = results[index];
    open_result(json, index);
    json.append(R"(,"message_id":")").append(pushed.message_id.view()).append(R"(","transaction_id":)");
    append_json_string(json, transaction_id_of(items[index], pushed));
    json += R"(,"queueName":)";
    append_json_string(json, items[index].queue);
    json += pushed.duplicate ? R"(,"status":"duplicate","offset":)" : R"(,"status":"queued","offset":)";
    append_number(json, pushed.offset);
    json += "},";
  }
  close_list(json);
  call.activity.pushed += std::ranges::count(results, false, &Pushed::duplicate);
  return http::Response{.status = 201, .body = std::move(json)};
}

Reply ack(const Call& call) {
  VALUE_OR_RETURN(body, Body::parse(call.request));
  const AckItem item = read_ack(body, body.root(), read_group(body, body.root()));
  RETURN_IF_FAILED(body.status());
  return acknowledge(call, {&item, 1});
}

Reply ack_batch(const Call& call) {
  VALUE_OR_RETURN(body, Body::parse(call.request));
  const std::string_view group = read_group(body, body.root());
  const json::Value* list = body.required_array(body.root(), "acknowledgments");
  RETURN_IF_FAILED(body.status());
  std::vector<AckItem> items;
  items.reserve(list->descendants / 3);
  for (const json::Value& item : *list) {
    items.push_back(read_ack(body, item, group));
    RETURN_IF_FAILED(body.status());
  }
  return acknowledge(call, items);
}

Reply transact(const Call& call) {
  Reply reply = try_to_transact(call);
  if (reply) return reply;
  return rolled_back(reply.error().fault == Fault::rejected ? "bad_request" : "db_error",
                     reply.error().message);
}

}  // namespace ackbridge::queue::api
