#include "admin/overview.h"

#include <fmt/format.h>

namespace ackbridge::admin {
namespace {

void add_histogram(route::Histogram& total, const route::Histogram& more) {
  for (size_t index = 0; index < total.counts.size(); ++index) total.counts[index] += more.counts[index];
  total.sum += more.sum;
}

void add_report(route::Report& total, const route::Report& more) {
  if (!more.last_error.empty() && (more.state > total.state || total.last_error.empty()))
    total.last_error = more.last_error;
  total.state = std::max(total.state, more.state);
  total.acked += more.acked;
  total.dropped += more.dropped;
  total.dead_lettered += more.dead_lettered;
  total.retries += more.retries;
  total.takeovers += more.takeovers;
  add_backlog(total.backlog, more.backlog);
  add_histogram(total.handler_seconds, more.handler_seconds);
  add_histogram(total.commit_seconds, more.commit_seconds);
}

}  // namespace

void add_backlog(Backlog& total, const Backlog& more) {
  total.lag = total.lag && more.lag ? std::optional(*total.lag + *more.lag) : std::nullopt;
  total.pending += more.pending;
  total.dead_letters += more.dead_letters;
  total.vanished += more.vanished;
  total.oldest_pending = std::max(total.oldest_pending, more.oldest_pending);
  total.paused |= more.paused;
}

void add_part(std::vector<RouteOverview>& routes, std::shared_ptr<const config::Route> part,
              const route::Report& report, std::optional<double> rate) {
  if (routes.empty() || routes.back().report.route != part->name) {
    routes.push_back({{std::move(part)}, report, rate});
    return;
  }
  RouteOverview& route = routes.back();
  route.parts.push_back(std::move(part));
  add_report(route.report, report);
  if (route.rate && rate) *route.rate += *rate;
}

std::string Overview::obstacles() const {
  if (loading || stopping) return stopping ? "stopping\n" : "starting\n";
  std::string lines = listener_error.empty() ? "" : listener_error + '\n';
  for (const BrokerReport& broker : brokers) {
    if (!broker.connected) lines += fmt::format("broker `{}` is not connected\n", broker.name);
  }
  for (const RouteOverview& route : routes) {
    const route::Report& report = route.report;
    if (!report.ready()) lines += fmt::format("route `{}` is {}\n", report.route, name_of(report.state));
  }
  return lines;
}

}  // namespace ackbridge::admin
