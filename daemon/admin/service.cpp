#include "admin/service.h"

#include "admin/metrics.h"

namespace ackbridge::admin {
namespace {

bool is_at(const http::Request& request, std::string_view name) {
  return request.path.size() == 1 && request.path.front() == name;
}

http::Response text(int status, std::string body) {
  return {status, std::move(body), "text/plain; charset=utf-8"};
}

http::Response answer(const http::Request& request, const std::function<Overview()>& overview) {
  if (request.method != "GET" && request.method != "HEAD")
    return http::error_response(405, "Method Not Allowed");
  if (is_at(request, "healthz")) return text(200, "ok\n");
  if (is_at(request, "readyz")) {
    std::string obstacles = overview().obstacles();
    return obstacles.empty() ? text(200, "ready\n") : text(503, std::move(obstacles));
  }
  if (is_at(request, "metrics"))
    return {200, render_metrics(overview()), "text/plain; version=0.0.4; charset=utf-8"};
  return http::error_response(404, "Not Found");
}

}  // namespace

http::Service make_service(std::function<Overview()> overview) {
  return {
      .handle = [overview =
                     std::move(overview)](const http::Request& request) { return answer(request, overview); },
      .access =
          [](const http::Request& request) {
            return is_at(request, "healthz") || is_at(request, "readyz") ? http::Access::open
                                                                         : http::Access::read;
          },
  };
}

}  // namespace ackbridge::admin
