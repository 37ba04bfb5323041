#include "admin/overview.h"

#include <fmt/format.h>

namespace ackbridge::admin {
namespace {

void add_histogram(route::Histogram& total, const route::Histogram& more) {
  for (size_t index = 0; index < total.counts.size(); ++index) total.counts[index] += more.counts[index];
  total.sum += more.sum;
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

void RouteOverview::add(const config::Route& part, const route::Report& more) {
  parts.push_back(part);
  if (parts.size() == 1) {
    report = more;
    return;
  }
  if (!more.last_error.empty() && (more.state > report.state || report.last_error.empty()))
    report.last_error = more.last_error;
  report.state = std::max(report.state, more.state);
  report.acked += more.acked;
  report.dropped += more.dropped;
  report.dead_lettered += more.dead_lettered;
  report.retries += more.retries;
  report.takeovers += more.takeovers;
  add_backlog(report.backlog, more.backlog);
  add_histogram(report.handler_seconds, more.handler_seconds);
  add_histogram(report.commit_seconds, more.commit_seconds);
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
