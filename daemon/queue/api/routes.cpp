#include "queue/api/routes.h"

#include <algorithm>

#include "queue/api/handlers.h"

namespace ackbridge::queue::api {
namespace {

using http::Access;

struct Route {
  std::string_view method;
  std::string_view path;  // `*` is any one segment.
  Access access;
  Reply (*handle)(const Call&);
  std::string_view action;  // For "<action> failed".
};

// A 404 could pass for "no such key", and clients repeat a request after a 5xx.
http::Response not_supported(std::string_view feature) {
  return {
      .status = 400,
      .body = fmt::format(
          R"({{"success":false,"error":"ackbridge does not support {}","code":"not_supported"}})", feature)};
}

constexpr std::string_view dashboard = "Queen's dashboard figures";
Reply refuse_dashboard(const Call&) { return not_supported(dashboard); }

// Parts of Queen beyond its core, by the start of their paths.
constexpr auto unsupported = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"api/v1/kv", "the key/value store"},
    {"api/v1/timers", "timers"},
    {"api/v1/ephemeral", "ephemeral queues"},
    {"api/v1/traces", "traces"},
    {"api/v1/fetch", "reading by offset"},
    {"api/v1/partitions", "reading by offset"},
    {"api/v1/system", "maintenance mode"},
    {"api/v1/analytics", dashboard},
    {"api/v1/status", dashboard},
    {"api/v1/resources", dashboard},
    {"streams/v1", "Queen's stream processing"},
});

constexpr auto routes = std::to_array<Route>({
    {"POST", "api/v1/push", Access::push, push, "push"},
    {"GET", "api/v1/pop/queue/*", Access::write, pop_queue, "pop"},
    {"GET", "api/v1/pop/queue/*/partition/*", Access::write, pop_partition, "pop"},
    {"GET", "api/v1/pop", Access::write, pop_matching, "pop"},
    {"POST", "api/v1/ack", Access::write, ack, "ack"},
    {"POST", "api/v1/ack/batch", Access::write, ack_batch, "ack"},
    {"POST", "api/v1/transaction", Access::write, transact, "transaction"},
    {"POST", "api/v1/lease/*/extend", Access::write, extend_lease, "extend"},
    {"POST", "api/v1/configure", Access::write, configure, "configure"},
    {"GET", "api/v1/resources/queues", Access::read, list_queues, "list"},
    {"GET", "api/v1/resources/queues/*", Access::read, show_queue, "get"},
    {"GET", "api/v1/resources/queues/*/depth", Access::read, queue_depth, "depth"},
    {"DELETE", "api/v1/resources/queues/*", Access::admin, delete_queue, "delete"},
    {"GET", "api/v1/consumer-groups", Access::read, list_groups, "list"},
    {"GET", "api/v1/consumer-groups/lagging", Access::read, refuse_dashboard, "list"},
    {"GET", "api/v1/consumer-groups/*", Access::read, show_group, "get"},
    {"POST", "api/v1/consumer-groups/*/queues/*/seek", Access::write, seek_queue, "seek"},
    {"POST", "api/v1/consumer-groups/*/queues/*/partitions/*/seek", Access::write, seek_partition, "seek"},
    {"POST", "api/v1/consumer-groups/*/subscription", Access::write, set_subscription, "update"},
    {"DELETE", "api/v1/consumer-groups/*", Access::admin, delete_group, "delete"},
    {"DELETE", "api/v1/consumer-groups/*/queues/*", Access::admin, delete_group_of_queue, "delete"},
    {"GET", "api/v1/messages", Access::read, list_messages, "list"},
    {"GET", "api/v1/messages/*/*", Access::read, show_message, "get"},
    {"DELETE", "api/v1/messages/*/*", Access::write, delete_dead_letter, "delete"},
    {"POST", "api/v1/messages/*/*/retry", Access::write, retry_message, "retry"},
    {"GET", "api/v1/dlq", Access::read, list_dead_letters, "list"},
    {"DELETE", "api/v1/dlq", Access::write, purge_dead_letters, "purge"},
    {"POST", "api/v1/dlq/*/replay", Access::write, replay_dead_letter, "replay"},
    {"GET", "api/v1/status", Access::read, overview, "status"},
    {"GET", "api/v1/status/queues", Access::read, queue_statuses, "status"},
    {"GET", "health", Access::open, health, "health"},
    {"GET", "status", Access::read, liveness, "status"},
    {"GET", "metrics", Access::open, metrics, "metrics"},
    {"GET", "metrics/prometheus", Access::open, prometheus_metrics, "metrics"},
});

using Names = decltype(Call::names);

std::optional<Names> match_path(std::string_view pattern, std::span<const std::string> path) {
  Names names;
  auto name = names.begin();
  for (const std::string& segment : path) {
    const std::string_view part = pattern.substr(0, pattern.find('/'));
    if (part.empty() || (part != "*" && part != segment)) return std::nullopt;
    if (part == "*") *name++ = segment;
    pattern.remove_prefix(std::min(part.size() + 1, pattern.size()));
  }
  return pattern.empty() ? std::optional(names) : std::nullopt;
}

const Route* find_route(const http::Request& request) {
  const auto found = std::ranges::find_if(routes, [&](const Route& route) {
    // A HEAD of a pop would lease messages that nobody sees.
    const bool is_harmless_head = request.method == "HEAD" && route.method == "GET" &&
                                  (route.access == Access::read || route.access == Access::open);
    return (route.method == request.method || is_harmless_head) && match_path(route.path, request.path);
  });
  return found != routes.end() ? &*found : nullptr;
}

http::Response no_route(const http::Request& request) {
  std::string allowed;
  for (const Route& route : routes) {
    if (match_path(route.path, request.path))
      allowed += (allowed.empty() ? "" : ", ") + std::string(route.method);
  }
  if (allowed.empty()) {
    for (const auto& [prefix, feature] : unsupported) {
      const auto segments = static_cast<size_t>(std::ranges::count(prefix, '/') + 1);
      if (match_path(prefix, std::span(request.path).first(std::min(segments, request.path.size())))) {
        return not_supported(feature);
      }
    }
    return {.status = 404, .body = R"({"error":"Not Found","code":"no_such_route"})"};
  }
  http::Response response = http::error_response(405, "this route takes " + allowed);
  response.headers.emplace_back("Allow", allowed);
  return response;
}

}  // namespace

Access access_for(const http::Request& request) {
  const Route* route = find_route(request);
  return route != nullptr ? route->access : Access::read;
}

http::Response dispatch(Store& store, Activity& activity, const http::Request& request) {
  ++activity.requests;
  const Route* route = find_route(request);
  if (route == nullptr) return no_route(request);
  Reply reply = route->handle({store, activity, request, *match_path(route->path, request.path)});
  if (reply) return std::move(*reply);
  const Error& error = reply.error();
  if (error.fault == Fault::rejected) return http::error_response(400, error.message);
  // Where Queen would spool a push to its own disk, a 503 makes the client send it again.
  return http::error_response(route->handle == push ? 503 : 500,
                              fmt::format("{} failed: {}", route->action, error.message));
}

}  // namespace ackbridge::queue::api
