#include "config/sections.h"

namespace ackbridge::config {
namespace {

constexpr int64_t day = 86'400'000;

Key duration_key(std::string_view name, std::string_view fallback, int64_t min, std::string_view meaning) {
  return {.name = name,
          .type = Type::duration,
          .meaning = meaning,
          .fallback = fallback,
          .min = min,
          .max = 365 * day};
}

Key choice_key(std::string_view name, std::string_view fallback, std::vector<std::string> choices,
               std::string_view meaning) {
  return {.name = name,
          .type = Type::choice,
          .meaning = meaning,
          .fallback = fallback,
          .choices = std::move(choices)};
}

Key format_key(std::string_view meaning) {
  return choice_key(
      "format", "auto",
      {"auto", "ruststream", "fields", "faststream", "watermill", "bento", "spring", "spring_jdk"}, meaning);
}

// The choices are in the order of OnFailure.
Key failure_key(std::string_view name, std::string_view fallback, std::string_view meaning) {
  return choice_key(name, fallback, {"retry", "drop", "dead_letter"}, meaning);
}

Keys source_keys() {
  return {
      {.name = "broker", .meaning = "The name of the broker to read from.", .required = true},
      {.name = "stream",
       .type = Type::names,
       .meaning = "The stream to read, on a Redis broker; or a list, each with `workers` and an order of its "
                  "own. Created if missing."},
      {.name = "queue", .meaning = "The queue to read, on a queue broker. Created if missing."},
      {.name = "group",
       .meaning = "The consumer group. Created if missing.",
       .derived_fallback = "the route's name"},
      choice_key("start", "oldest", {"oldest", "newest"}, "Where a new group begins."),
      duration_key("lease", "30s", 100, "The silence after which another daemon takes over."),
      duration_key("receipt_grace", "1m", 0,
                   "How long a receipt outlives its ack, in case a failover forgets the ack."),
      choice_key("trim", "none", {"none", "consumed"},
                 "`consumed` removes the entries that every group has acked."),
      format_key("The layout of the stream's entries."),
      {.name = "body_field", .meaning = "The field that holds the body; the other fields are headers."},
  };
}

Keys slot_keys() {
  return {
      {.name = "broker", .meaning = "The name of the broker to write to.", .required = true},
      {.name = "stream",
       .type = Type::names,
       .meaning =
           "The stream to write, on a Redis broker; or a list, with one for each stream of the source."},
      {.name = "queue", .meaning = "The queue to write, on a queue broker."},
      {.name = "partition",
       .meaning = "A fixed partition of the queue.",
       .derived_fallback = "the key, else `Default`"},
      {.name = "partition_by",
       .meaning = "`body.<path>` or `header.<name>`: the partition, from the outgoing message."},
      format_key("The layout of the entries written."),
      {.name = "body_field", .meaning = "The field that gets the body; each header gets a field of its own."},
      choice_key(
          "policy", "transactional", {"transactional", "direct"},
          "`transactional` outputs join the input's ack; `direct` ones are sent at once, at least once."),
  };
}

Keys retry_keys() {
  return {
      {.name = "attempts",
       .type = Type::integer,
       .meaning = "The runs, the first included, before a message is dead-lettered.",
       .fallback = "5",
       .min = 1,
       .max = 1'000'000'000},
      duration_key("backoff", "200ms", 0, "The wait before the first retry. It doubles with each."),
      duration_key("max_backoff", "30s", 0, "The longest wait before a retry."),
  };
}

}  // namespace

Keys route_keys() {
  return {
      {.name = "source",
       .type = Type::section,
       .meaning = "What the route reads, as in `{broker: redis, stream: orders}`.",
       .required = true,
       .keys = source_keys()},
      {.name = "workers",
       .type = Type::integer,
       .meaning = "The threads that run the handler.",
       .fallback = "1",
       .min = 1,
       .max = 1024},
      {.name = "batch",
       .type = Type::integer,
       .meaning = "Lowers the most messages in one read from the brokers' own 1,000 to 4,000. Nothing waits "
                  "to fill a batch.",
       .derived_fallback = "adaptive",
       .min = 1,
       .max = 1'000'000},
      {.name = "key",
       .meaning =
           "`body.<path>` or `header.<name>`: messages of one key are handled one at a time, in order."},
      {.name = "handler",
       .meaning = "A handler's name in any plugin.",
       .derived_fallback = "forward to every slot"},
      {.name = "options", .type = Type::json, .meaning = "The handler's options.", .fallback = "{}"},
      duration_key("timeout", "5m", 1, "A run of the handler that takes longer counts as failed."),
      {.name = "out",
       .type = Type::named,
       .meaning = "Where each of the handler's slots goes.",
       .noun = "slot",
       .keys = slot_keys()},
      {.name = "retry",
       .type = Type::section,
       .meaning = "How a failed message is retried.",
       .keys = retry_keys()},
      {.name = "on_failure",
       .type = Type::section,
       .meaning = "What becomes of a message that fails.",
       .keys = {failure_key("decode", "dead_letter", "When the message or its headers cannot be decoded."),
                failure_key("error", "retry", "When the handler throws.")}},
      {.name = "dead_letter",
       .type = Type::section,
       .meaning = "Where a stream's dead letters go. A queue keeps its own.",
       .keys = {{.name = "stream",
                 .type = Type::names,
                 .meaning =
                     "A stream on the source's broker; or a list, with one for each stream of the source.",
                 .derived_fallback = "`<stream>:dead:<group>`"}}},
  };
}

}  // namespace ackbridge::config
