#include <algorithm>

#include "core/json_text.h"
#include "queue/api/handlers.h"
#include "queue/api/statement.h"
#include "queue/payload/names.h"
#include "queue_api_sql.h"

namespace ackbridge::queue::api {
namespace {

struct NumberOption {
  std::string_view name;
  int64_t min = 0;
  int64_t ceiling = INT32_MAX;  // A larger value counts as this.
};

constexpr auto number_options = std::to_array<NumberOption>({
    {"leaseTime", 1},
    {"retryLimit"},
    {"dedupWindowSeconds"},
    {"delayedProcessing"},
    {"windowBuffer"},
    {"minPopWaitTime", 0, 60'000},
    {"retentionSeconds"},
    {"completedRetentionSeconds"},
    {"maxWaitTimeSeconds"},
    {"retentionSinkHoldMaxSeconds"},
    {"priority", INT32_MIN},
    {"retryDelay"},
    {"ttl"},
    {"maxSize"},
});
constexpr auto flag_options =
    std::to_array<std::string_view>({"deadLetterQueue", "dlqAfterMaxRetries", "retentionEnabled"});

// Queen's options pass through text, so clients get away with "30" and "true".
json::Value unquoted(const json::Value& value) {
  return {.text = value.is_string() && !value.string.empty() ? value.string : value.text};
}

// The options to change, as a JSON object in which `null` resets one.
Result<std::string> read_options(Body& body, const json::Value& options) {
  if (const json::Value* flag = body.any(options, "encryptionEnabled");
      flag != nullptr && !flag->is_null() && unquoted(*flag).text != "false") {
    return fail(Fault::rejected,
                "`encryptionEnabled` is not supported; encrypt the payloads, or the database's disk");
  }
  if (!body.string(options, "retentionSinkHold").value_or("").empty()) {
    return fail(Fault::rejected, "`retentionSinkHold` is not supported, since there is no export to S3");
  }
  std::string changes;
  const auto change = [&](std::string_view name, std::string_view expected, const auto& convert) {
    const json::Value* value = body.any(options, name);
    if (value == nullptr) return;
    const std::string text = value->is_null() ? "null" : convert(unquoted(*value));
    if (text.empty()) body.refuse_type(*value, expected);
    changes += fmt::format(R"({}"{}":{})", changes.empty() ? "" : ",", name, text);
  };
  for (const NumberOption& option : number_options) {
    change(option.name, fmt::format("a whole number from {} to {}", option.min, INT32_MAX),
           [&](const json::Value& value) {
             const auto number = value.integer();
             const bool fits = number && *number >= option.min && *number <= INT32_MAX;
             return fits ? std::to_string(std::min(*number, option.ceiling)) : "";
           });
  }
  for (const std::string_view name : flag_options) {
    change(name, "true or false", [](const json::Value& value) {
      return std::string(value.boolean().has_value() ? value.text : "");
    });
  }
  return "{" + changes + "}";
}

}  // namespace

Reply configure(const Call& call) {
  VALUE_OR_RETURN(body, Body::parse(call.request));
  const json::Value& root = body.root();
  const json::Value* queue = body.any(root, "queue");
  if (queue == nullptr || !queue->is_string()) return fail(Fault::rejected, "queue is required");
  const Parameter name_space = body.string(root, "namespace");
  const Parameter task = body.string(root, "task");
  const std::string_view mode = body.string(root, "mode").value_or("merge");
  if (mode != "merge" && mode != "replace") {
    body.refuse(fmt::format("`mode` must be `merge` or `replace`, not `{}`", printable(mode, 40)));
  }
  const json::Value* options = body.any(root, "options");
  VALUE_OR_RETURN(changes, read_options(body, options != nullptr && !options->is_null() ? *options : root));
  RETURN_IF_FAILED(body.status());
  RETURN_IF_FAILED(check_name("queue", queue->string));
  RETURN_IF_FAILED(check_name("namespace", name_space.value_or("")));
  RETURN_IF_FAILED(check_name("task", task.value_or("")));
  return reply_with(
      command(call, sql::configure,
              {queue->string, name_space, task, mode == "replace" ? "true" : "false", changes}));
}

Reply list_queues(const Call& call) { return reply_with(report(call, sql::list_queues)); }

Reply show_queue(const Call& call) {
  return reply_with(report(call, sql::show_queue, {call.names[0]}), not_found("Queue not found"));
}

Reply queue_depth(const Call& call) {
  return reply_with(report(call, sql::queue_depth, {call.names[0], Query(call.request).filter("group")}),
                    not_found("Queue not found"));
}

Reply delete_queue(const Call& call) {
  VALUE_OR_RETURN(existed, call.store.delete_queue(call.names[0]));
  return http::Response{.body = fmt::format(R"({{"deleted":{0},"queue":{1},"existed":{0}{2}}})", existed,
                                            json_string(call.names[0]),
                                            existed ? "" : R"(,"message":"Queue not found")")};
}

}  // namespace ackbridge::queue::api
