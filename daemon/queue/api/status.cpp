// Health and figures. The metrics need no token, so they name no queue.
#include <sys/resource.h>

#include "queue/api/handlers.h"
#include "queue/api/statement.h"
#include "queue_api_sql.h"

namespace ackbridge::queue::api {
namespace {

double uptime_of(const Activity& activity) {
  return std::chrono::duration<double>(Clock::now() - activity.started).count();
}

int64_t microseconds(const timeval& time) { return time.tv_sec * 1'000'000 + time.tv_usec; }

}  // namespace

Reply health(const Call& call) {
  const bool is_up = call.store.health().has_value();
  return http::Response{
      .status = is_up ? 200 : 503,
      .body = fmt::format(R"({{"status":"{}","database":"{}","engine":"ackbridge","version":"{}"}})",
                          is_up ? "healthy" : "unhealthy", is_up ? "connected" : "disconnected",
                          ACKBRIDGE_VERSION)};
}

Reply liveness(const Call&) { return http::Response{.body = R"({"status":"ok","engine":"ackbridge"})"}; }

Reply metrics(const Call& call) {
  const Activity& activity = call.activity;
  const double uptime = uptime_of(activity);
  const auto counter = [&](uint64_t total) {
    return fmt::format(R"({{"total":{},"rate":{:.2f}}})", total, static_cast<double>(total) / uptime);
  };
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return http::Response{
      .body = fmt::format(
          R"({{"uptime":{:.0f},"requests":{},"messages":{},"database":{{"connected":{}}},"memory":{{"peakRss":{}}},)"
          R"("cpu":{{"user":{},"system":{}}}}})",
          uptime, counter(activity.requests), counter(activity.pushed + activity.popped),
          call.store.health().has_value(), usage.ru_maxrss * 1024, microseconds(usage.ru_utime),
          microseconds(usage.ru_stime))};
}

Reply prometheus_metrics(const Call& call) {
  const Activity& activity = call.activity;
  http::Response response{.content_type = "text/plain; version=0.0.4; charset=utf-8"};
  const auto add = [&](std::string_view name, std::string_view help, auto value) {
    response.body += fmt::format("# HELP queen_{0} {1}\n# TYPE queen_{0} {2}\nqueen_{0} {3}\n", name, help,
                                 name.ends_with("_total") ? "counter" : "gauge", value);
  };
  add("uptime_seconds", "Time since this listener started.", uptime_of(activity));
  add("requests_total", "Requests to this listener.", activity.requests.load());
  add("push_messages_total", "Messages stored through this listener.", activity.pushed.load());
  add("pop_messages_total", "Messages delivered through this listener.", activity.popped.load());
  add("ack_messages_total", "Acknowledgements accepted through this listener.", activity.acked.load());
  add("long_polls", "Pops that are waiting now.", activity.long_polls.load());
  return response;
}

Reply overview(const Call& call) { return reply_with(report(call, sql::overview)); }

Reply queue_statuses(const Call& call) {
  const Query query(call.request);
  VALUE_OR_RETURN(page, Page::read(call.request, 100));
  return reply_with(report(
      call, sql::queue_statuses,
      {query.filter("queue"), query.filter("namespace"), query.filter("task"), page.limit, page.offset}));
}

}  // namespace ackbridge::queue::api
