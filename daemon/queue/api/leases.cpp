// Taking and extending leases.
#include <algorithm>
#include <tuple>
#include <utility>

#include "core/json_text.h"
#include "queue/api/handlers.h"
#include "queue/api/input.h"

namespace ackbridge::queue::api {
namespace {

// Only keeps a deadline from overflowing.
constexpr Millis wait_max = std::chrono::years(1);

// One of the listener's places for long polls, if one is wanted and free.
class LongPoll {
 public:
  LongPoll(Activity& activity, bool is_wanted) : activity_(activity), is_wanted_(is_wanted) {
    is_refused_ = is_wanted_ && ++activity_.long_polls > activity_.long_polls_max;
  }
  LongPoll(const LongPoll&) = delete;
  LongPoll& operator=(const LongPoll&) = delete;
  ~LongPoll() {
    if (is_wanted_) --activity_.long_polls;
  }

  [[nodiscard]] bool is_refused() const { return is_refused_; }

 private:
  Activity& activity_;
  bool is_wanted_;
  bool is_refused_;
};

void append_string_or_null(std::string& json, std::string_view text) {
  if (text.empty()) {
    json += "null";
  } else {
    append_json_string(json, text);
  }
}

std::string describe(const PopRequest& request, const Popped& popped) {
  const std::string group = json_string(request.group.empty() ? queue_mode_group : request.group);
  const auto address_of = [&](const PoppedPartition& partition) {
    return fmt::format(R"("partition":{},"partitionId":"{}","leaseId":"{}","consumerGroup":{})",
                       json_string(partition.name), partition.id.view(), popped.lease_id, group);
  };
  size_t size = 512;
  for (const PoppedPartition& partition : popped.partitions) {
    for (const PoppedMessage& message : partition.messages) size += message.payload.size() + 400;
  }
  std::string json;
  json.reserve(size);
  json += fmt::format(R"({{"success":true,"queue":{},{},"messages":[)",
                      json_string(request.queue.value_or("")), address_of(popped.partitions.front()));
  // Messages that were pushed together share their time.
  Timestamp time = -1;
  std::string time_text;
  for (const PoppedPartition& partition : popped.partitions) {
    const std::string address = address_of(partition);
    for (const PoppedMessage& message : partition.messages) {
      if (std::exchange(time, message.created_at) != message.created_at) time_text = json_time(time);
      json.append(R"({"id":")").append(message.id.view()).append(R"(","transactionId":)");
      append_json_string(json, message.transaction_id());
      json += R"(,"traceId":)";
      append_string_or_null(json, message.trace_id);
      json.append(R"(,"data":)").append(message.payload).append(R"(,"producerSub":)");
      append_string_or_null(json, message.producer);
      json.append(R"(,"createdAt":)").append(time_text).append(",").append(address);
      json += R"(,"deliveryAttempt":)";
      append_number(json, message.delivery_attempt);
      json += R"(,"offset":)";
      append_number(json, message.offset);
      json += "},";
    }
  }
  close_list(json);
  json += fmt::format(R"(,"partitionsClaimed":{}}})", popped.partitions.size());
  return json;
}

Status read_parameters(const http::Request& from, PopRequest& request) {
  Query query(from);
  request.group = query.string("consumerGroup");
  request.batch = query.integer("batch", request.batch);
  request.partitions = query.integer("partitions", request.partitions);
  request.lease_seconds = query.integer("leaseSeconds", 0);
  request.subscription_mode = query.string("subscriptionMode");
  request.subscription_from = query.string("subscriptionFrom");
  request.auto_ack = query.boolean("autoAck", false);
  const Millis timeout(query.count("timeout", 30'000));
  if (query.boolean("wait", false)) request.wait = std::min(timeout, wait_max);
  request.client_is_there = from.peer_is_waiting;
  return query.status();
}

http::Response too_many_long_polls(const Activity& activity) {
  return {
      .status = 429,
      .body = fmt::format(R"({{"error":"the server is at its limit of {} long polls","code":"overloaded"}})",
                          activity.long_polls_max.load()),
      .headers = {{"Retry-After", "1"}}};
}

Reply pop(const Call& call, PopRequest request) {
  if (const Status read = read_parameters(call.request, request); !read) {
    return http::Response{
        .status = 400, .body = read.error().message, .content_type = "text/plain; charset=utf-8"};
  }
  const LongPoll place(call.activity, request.wait > Millis(0));
  if (place.is_refused()) request.wait = {};
  VALUE_OR_RETURN(popped, call.store.pop(request));
  if (popped.partitions.empty()) {
    return place.is_refused() ? too_many_long_polls(call.activity) : http::Response{.status = 204};
  }
  // The first write to a client that has hung up still succeeds, so ask. If giving back fails, the lease
  // runs out by itself.
  if (!request.auto_ack && !call.request.peer_is_waiting()) {
    RETURN_IF_FAILED(call.store.give_back(popped));
    return http::Response{.status = 204};
  }
  for (const PoppedPartition& partition : popped.partitions)
    call.activity.popped += partition.messages.size();
  http::Response response{.body = describe(request, popped)};
  response.on_undelivered = [&store = call.store, lost = std::move(popped)] {
    std::ignore = store.give_back(lost);
  };
  return response;
}

}  // namespace

Reply pop_queue(const Call& call) { return pop(call, {.queue = call.names[0]}); }

Reply pop_partition(const Call& call) {
  return pop(call, {.queue = call.names[0], .partition = call.names[1]});
}

Reply pop_matching(const Call& call) {
  const Query query(call.request);
  const PopRequest request{.name_space = query.string("namespace"), .task = query.string("task")};
  if (request.name_space.empty() && request.task.empty()) {
    return http::Response{
        .status = 400, .body = R"({"success":false,"error":"namespace or task is required","messages":[]})"};
  }
  return pop(call, request);
}

Reply extend_lease(const Call& call) {
  // As in Queen, a missing or broken body asks for a minute.
  auto body = Body::parse(call.request);
  const int64_t seconds = body ? body->integer(body->root(), "seconds").value_or(60) : 60;
  VALUE_OR_RETURN(extended, call.store.extend_lease(call.names[0], std::max<int64_t>(seconds, 1)));
  const bool is_live = extended.renewed > 0;
  return http::Response{
      .body = fmt::format(
          R"({{"leaseId":{0},"success":{1},"renewed":{2},"newExpiresAt":{3},"expiresAt":{3},"lease_expires_at":{3}}})",
          json_string(call.names[0]), is_live, extended.renewed,
          is_live ? json_time(extended.expires_at) : "null")};
}

}  // namespace ackbridge::queue::api
