#include "queue/api/handlers.h"
#include "queue/api/statement.h"
#include "queue/payload/names.h"
#include "queue_api_sql.h"

namespace ackbridge::queue::api {
namespace {

Reply seek(const Call& call, Parameter partition) {
  const std::string_view group = call.names[0];
  const std::string_view queue = call.names[1];
  RETURN_IF_FAILED(check_name("consumer group", group));
  VALUE_OR_RETURN(body, Body::parse_optional(call.request));
  const auto wants_end = body.boolean(body.root(), "toEnd");
  Parameter time = body.string(body.root(), "timestamp");
  RETURN_IF_FAILED(body.status());
  // A misspelt `timestamp` must not skip a partition's backlog, so only a body with nothing in it does.
  const bool to_end = wants_end.value_or(partition && body.root().descendants == 0);
  if (!to_end && !time) return fail(Fault::rejected, "Must specify toEnd=true or a timestamp");
  if (to_end) time.reset();

  VALUE_OR_RETURN(moved, command(call, sql::seek, {queue, group, partition, time}));
  if (moved == "0")
    return not_found(partition ? "Partition not found" : "Queue not found or has no partitions");
  return http::Response{
      .body = fmt::format(
          R"({{"success":true,"consumerGroup":{},"queueName":{},"seekToEnd":{},"targetTimestamp":{},{}}})",
          json_string(group), json_string(queue), to_end, time ? json_string(*time) : "null",
          partition ? fmt::format(R"("partitionName":{},"updated":true)", json_string(*partition))
                    : R"("partitionsUpdated":)" + moved)};
}

Reply delete_group_from(const Call& call, Parameter queue) {
  Query query(call.request);
  const bool with_subscription = query.boolean("deleteMetadata", true);
  RETURN_IF_FAILED(query.status());
  return reply_with(
      command(call, sql::delete_group, {call.names[0], queue, with_subscription ? "true" : "false"}));
}

}  // namespace

Reply list_groups(const Call& call) { return reply_with(report(call, sql::list_groups)); }
Reply show_group(const Call& call) { return reply_with(report(call, sql::show_group, {call.names[0]})); }
Reply seek_queue(const Call& call) { return seek(call, std::nullopt); }
Reply seek_partition(const Call& call) { return seek(call, call.names[2]); }
Reply delete_group(const Call& call) { return delete_group_from(call, std::nullopt); }
Reply delete_group_of_queue(const Call& call) { return delete_group_from(call, call.names[1]); }

Reply set_subscription(const Call& call) {
  VALUE_OR_RETURN(body, Body::parse_optional(call.request));
  const Parameter time = body.string(body.root(), "subscriptionTimestamp");
  RETURN_IF_FAILED(body.status());
  if (!time) return fail(Fault::rejected, "subscriptionTimestamp is required");
  return reply_with(command(call, sql::set_subscription, {call.names[0], time}));
}

}  // namespace ackbridge::queue::api
