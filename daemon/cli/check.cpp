#include <algorithm>

#include "cli/commands.h"
#include "cli/desk.h"
#include "cli/terminal.h"
#include "core/json_builder.h"
#include "http/server.h"

namespace ackbridge::cli {
namespace {

std::vector<Finding> inspect_brokers(const Setup& setup) {
  const WiredBrokers brokers = wire_brokers(setup.config);
  std::vector<Finding> findings;
  for (const auto& [name, wired] : brokers) {
    auto own = wired.broker->inspect(nullptr, {});
    if (!own) own = std::vector{Finding{true, own.error().message}};
    findings.insert(findings.end(), own->begin(), own->end());
  }
  for (const config::Route& route : setup.config.routes) {
    for (const Finding& finding : make_plan(route, setup, brokers).inspect()) {
      if (std::ranges::contains(findings, finding.message, &Finding::message)) continue;
      findings.push_back({finding.is_error, fmt::format("route `{}`: {}", route.name, finding.message)});
    }
  }
  return findings;
}

void check_listeners(const config::Config& config, std::vector<Finding>& findings) {
  const auto try_files = [&](const std::optional<config::Listener>& listener) {
    const Status loaded = listener ? http::Server::check(*listener) : Status();
    if (!loaded) findings.push_back({true, loaded.error().message});
  };
  try_files(config.admin);
  for (const config::Broker& broker : config.brokers) {
    if (const auto* queue = std::get_if<config::Queue>(&broker.settings)) try_files(queue->serve);
  }
}

}  // namespace

int check(const Arguments& arguments) {
  const auto setup = load_setup(arguments.config);
  if (!setup) return report_mistakes(setup.error(), arguments.json);
  auto findings = arguments.connect ? inspect_brokers(*setup) : std::vector<Finding>{};
  check_listeners(setup->config, findings);
  const bool ok = std::ranges::none_of(findings, &Finding::is_error);

  if (arguments.json) {
    JsonArray errors;
    JsonArray warnings;
    for (const Finding& finding : findings)
      (finding.is_error ? errors : warnings).add(JsonObject().add("message", finding.message));
    fmt::print("{}\n", JsonObject().add("ok", ok).add("errors", errors).add("warnings", warnings).text());
  } else {
    for (const Finding& finding : findings)
      fmt::print(stderr, "{}: {}\n", finding.is_error ? "error" : "warning", finding.message);
    if (ok) {
      fmt::print("{}: ok, {} and {}\n", arguments.config, counted(setup->config.brokers.size(), "broker"),
                 counted(route_names(setup->config).size(), "route"));
    }
  }
  return ok ? 0 : exit_failure;
}

}  // namespace ackbridge::cli
