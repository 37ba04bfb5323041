#include "queue/api/handlers.h"

namespace ackbridge::queue::api {

Reply health(const Call& call) {
  const bool is_up = call.store.health().has_value();
  return http::Response{
      .status = is_up ? 200 : 503,
      .body = fmt::format(R"({{"status":"{}","database":"{}","engine":"ackbridge","version":"{}"}})",
                          is_up ? "healthy" : "unhealthy", is_up ? "connected" : "disconnected",
                          ACKBRIDGE_VERSION)};
}

Reply liveness(const Call&) { return http::Response{.body = R"({"status":"ok","engine":"ackbridge"})"}; }

}  // namespace ackbridge::queue::api
