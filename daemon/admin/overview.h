#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "config/route.h"
#include "route/report.h"

namespace ackbridge::admin {

struct BrokerReport {
  std::string name;
  std::string address;
  bool connected = false;
  std::string last_error;
};

// A route, over all the streams that it reads.
struct RouteOverview {
  std::vector<std::shared_ptr<const config::Route>> parts;  // One for each stream or queue.
  route::Report report;
  std::optional<double> rate;  // Inputs settled per second. Empty if no daemon has told.
};

// The whole daemon at one moment.
struct Overview {
  bool loading = false;
  bool stopping = false;
  std::string reload_error;  // Why the files on disk are not what runs.
  std::string listener_error;
  uint64_t reloads = 0;
  std::vector<BrokerReport> brokers;
  std::vector<RouteOverview> routes;

  // A line for each reason why the daemon is not ready.
  [[nodiscard]] std::string obstacles() const;
};

// The parts of one route must come one after another.
void add_part(std::vector<RouteOverview>& routes, std::shared_ptr<const config::Route> part,
              const route::Report& report, std::optional<double> rate);
void add_backlog(Backlog& total, const Backlog& more);

}  // namespace ackbridge::admin
