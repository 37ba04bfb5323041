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

constexpr auto routes = std::to_array<Route>({
    {"POST", "api/v1/push", Access::push, push, "push"},
    {"GET", "api/v1/pop/queue/*", Access::write, pop_queue, "pop"},
    {"GET", "api/v1/pop/queue/*/partition/*", Access::write, pop_partition, "pop"},
    {"GET", "api/v1/pop", Access::write, pop_matching, "pop"},
    {"POST", "api/v1/ack", Access::write, ack, "ack"},
    {"POST", "api/v1/ack/batch", Access::write, ack_batch, "ack"},
    {"POST", "api/v1/transaction", Access::write, transact, "transaction"},
    {"POST", "api/v1/lease/*/extend", Access::write, extend_lease, "extend"},
    {"DELETE", "api/v1/resources/queues/*", Access::admin, delete_queue, "delete"},
    {"GET", "health", Access::open, health, "health"},
    {"GET", "status", Access::read, liveness, "status"},
});

using Names = decltype(Call::names);

std::optional<Names> match_path(std::string_view pattern, const std::vector<std::string>& path) {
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
  if (allowed.empty()) return {.status = 404, .body = R"({"error":"Not Found","code":"no_such_route"})"};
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
