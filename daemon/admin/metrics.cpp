#include "admin/metrics.h"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <algorithm>
#include <limits>

namespace ackbridge::admin {
namespace {

using prometheus::MetricType;
using Labels = std::vector<prometheus::ClientMetric::Label>;

class Families {
 public:
  void counter(const char* name, const char* help, Labels labels, uint64_t value) {
    add(name, help, MetricType::Counter, std::move(labels)).counter.value = static_cast<double>(value);
  }

  void gauge(const char* name, const char* help, Labels labels, auto value) {
    add(name, help, MetricType::Gauge, std::move(labels)).gauge.value = static_cast<double>(value);
  }

  void histogram(const char* name, const char* help, Labels labels, const route::Histogram& values) {
    auto& histogram = add(name, help, MetricType::Histogram, std::move(labels)).histogram;
    histogram.sample_sum = values.sum;
    for (size_t index = 0; index < values.counts.size(); ++index) {
      histogram.sample_count += values.counts[index];
      const bool is_last = index == route::Histogram::bounds.size();
      histogram.bucket.push_back({histogram.sample_count, is_last ? std::numeric_limits<double>::infinity()
                                                                  : route::Histogram::bounds[index]});
    }
  }

  [[nodiscard]] std::string text() const { return prometheus::TextSerializer().Serialize(families_); }

 private:
  prometheus::ClientMetric& add(const char* suffix, const char* help, MetricType type, Labels labels) {
    const std::string name = std::string("ackbridge_") + suffix;
    auto family = std::ranges::find(families_, name, &prometheus::MetricFamily::name);
    if (family == families_.end()) family = families_.insert(family, {name, help, type, {}});
    auto& metric = family->metric.emplace_back();
    metric.label = std::move(labels);
    return metric;
  }

  std::vector<prometheus::MetricFamily> families_;
};

void add_route(Families& families, const route::Report& report) {
  const Labels route{{"route", report.route}};
  for (const auto& [outcome, count] :
       {std::pair{"ack", report.acked}, {"drop", report.dropped}, {"dead_letter", report.dead_lettered}}) {
    families.counter("messages_total", "Inputs settled.", {route.front(), {"outcome", outcome}}, count);
  }
  families.counter("retries_total", "Failed runs that will be tried again.", route, report.retries);
  families.counter("takeovers_total", "Takeovers from dead consumer names.", route, report.takeovers);
  const Backlog& backlog = report.backlog;
  families.counter("vanished_total", "Inputs that someone else removed before their ack.", route,
                   backlog.vanished);
  families.gauge("route_ready", "Whether the route runs, stands by or is paused.", route, report.ready());
  if (backlog.lag) families.gauge("lag", "Inputs not yet read; absent while unknown.", route, *backlog.lag);
  families.gauge("pending", "Inputs read and not yet acknowledged.", route, backlog.pending);
  families.gauge("oldest_pending_seconds", "The age of the oldest pending input.", route,
                 std::chrono::duration<double>(backlog.oldest_pending).count());
  families.gauge("route_paused", "Whether an operator has paused the route.", route, backlog.paused);
  families.gauge("dead_letters", "Dead letters stored.", route, backlog.dead_letters);
  families.histogram("handler_seconds", "Time of one handler call.", route, report.handler_seconds);
  families.histogram("commit_seconds", "Time to store and acknowledge one batch.", route,
                     report.commit_seconds);
}

}  // namespace

std::string render_metrics(const Overview& overview) {
  Families families;
  families.gauge("build_info", "The running release.", {{"version", ACKBRIDGE_VERSION}}, 1);
  for (const BrokerReport& broker : overview.brokers) {
    families.gauge("broker_up", "Whether the broker answers.", {{"broker", broker.name}}, broker.connected);
  }
  families.counter("reloads_total", "Reloads that worked.", {}, overview.reloads);
  families.gauge("reload_failed", "Whether the last reload failed.", {}, !overview.reload_error.empty());
  for (const RouteOverview& route : overview.routes) add_route(families, route.report);
  return families.text();
}

}  // namespace ackbridge::admin
