// Looking at messages, and at dead letters.
#include <algorithm>

#include "queue/api/handlers.h"
#include "queue/api/statement.h"
#include "queue/payload/names.h"
#include "queue/store/ids.h"
#include "queue_api_sql.h"

namespace ackbridge::queue::api {
namespace {

constexpr std::string_view page_bytes_max = "67108864";
constexpr auto statuses =
    std::to_array<std::string_view>({"pending", "processing", "completed", "dead_letter"});

// Cutting the page short instead would make a client that steps by `limit` skip messages.
http::Response page_too_large() {
  return http::error_response(400, "the payloads of this page are over the limit of 64 MiB; lower `limit`");
}

Reply replay(const Call& call, std::string_view id, Parameter queue, Parameter partition) {
  if (!is_uuid(id)) return not_found("Message not found");
  return reply_with(command(call, sql::replay_dead_letter, {id, queue, partition}),
                    not_found("Message not found"));
}

}  // namespace

Reply list_messages(const Call& call) {
  const Query query(call.request);
  VALUE_OR_RETURN(page, Page::read(call.request, 200));
  const Parameter status = query.filter("status");
  if (status && std::ranges::find(statuses, *status) == statuses.end()) {
    return fail(Fault::rejected, "`status` must be pending, processing, completed or dead_letter");
  }
  const Parameter name_space = query.filter("namespace") ? query.filter("namespace") : query.filter("ns");
  return reply_with(
      report(call, sql::list_messages,
             {query.filter("queue"), query.filter("partition"), name_space, query.filter("task"), status,
              query.filter("from"), query.filter("to"), page.limit, page.offset, page_bytes_max}),
      page_too_large());
}

Reply show_message(const Call& call) {
  return reply_with(report(call, sql::show_message, {call.names[0], call.names[1]}),
                    not_found("Message not found"));
}

Reply list_dead_letters(const Call& call) {
  const Query query(call.request);
  VALUE_OR_RETURN(page, Page::read(call.request, 100));
  return reply_with(
      report(call, sql::list_dead_letters,
             {query.filter("queue"), query.filter("consumerGroup"), page.limit, page.offset, page_bytes_max}),
      page_too_large());
}

Reply delete_dead_letter(const Call& call) {
  return reply_with(command(call, sql::delete_dead_letter, {call.names[0], call.names[1]}),
                    not_found("Message not found"));
}

Reply purge_dead_letters(const Call& call) {
  const Query query(call.request);
  if (!query.filter("queue")) return fail(Fault::rejected, "queue is required");
  return reply_with(
      command(call, sql::purge_dead_letters, {query.filter("queue"), query.filter("consumerGroup")}));
}

Reply retry_message(const Call& call) {
  VALUE_OR_RETURN(id, report(call, sql::find_dead_letter, {call.names[0], call.names[1]}));
  return replay(call, id, std::nullopt, std::nullopt);
}

Reply replay_dead_letter(const Call& call) {
  VALUE_OR_RETURN(body, Body::parse_optional(call.request));
  const auto target = [&](std::string_view field) {
    const Parameter name = body.string(body.root(), field);
    return name == "" ? std::nullopt : name;
  };
  const Parameter queue = target("queue");
  const Parameter partition = target("partition");
  RETURN_IF_FAILED(body.status());
  RETURN_IF_FAILED(check_name("queue", queue.value_or("")));
  RETURN_IF_FAILED(check_name("partition", partition.value_or("")));
  return replay(call, call.names[0], queue, partition);
}

}  // namespace ackbridge::queue::api
