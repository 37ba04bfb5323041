#include "admin/overview.h"

#include <fmt/format.h>

namespace ackbridge::admin {

std::string Overview::obstacles() const {
  if (stopping) return "stopping\n";
  std::string lines;
  for (const BrokerReport& broker : brokers) {
    if (!broker.connected) lines += fmt::format("broker `{}` is not connected\n", broker.name);
  }
  for (const route::Report& report : routes) {
    if (!report.ready()) lines += fmt::format("route `{}` is {}\n", report.route, name_of(report.state));
  }
  return lines;
}

}  // namespace ackbridge::admin
