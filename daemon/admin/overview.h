#pragma once

#include <string>
#include <vector>

#include "route/report.h"

namespace ackbridge::admin {

struct BrokerReport {
  std::string name;
  std::string address;
  bool connected = false;
  std::string last_error;
};

// The whole daemon at one moment.
struct Overview {
  bool stopping = false;
  std::vector<BrokerReport> brokers;
  std::vector<route::Report> routes;

  // A line for each reason why the daemon is not ready.
  [[nodiscard]] std::string obstacles() const;
};

}  // namespace ackbridge::admin
