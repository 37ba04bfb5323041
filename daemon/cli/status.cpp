#include "admin/reports.h"
#include "cli/desk.h"
#include "cli/terminal.h"
#include "json/document.h"

namespace ackbridge::cli {
namespace {

// Without a daemon, the brokers still know each route's backlog.
std::string ask_brokers(const Desk& desk) {
  admin::Overview overview{.loading = true};
  for (const auto& [name, wired] : desk.brokers) {
    const Status answered = wired.broker->ping();
    overview.brokers.push_back(
        {name, wired.broker->address(), answered.has_value(), answered ? "" : answered.error().message});
  }
  for (const config::Route& part : desk.config.routes) {
    route::Report report{part.name};
    const auto& broker = *std::ranges::find(overview.brokers, part.broker, &admin::BrokerReport::name);
    Result<Backlog> backlog = fail(Fault::outage, "broker `{}` does not answer", part.broker);
    if (broker.connected) {
      backlog =
          desk.brokers.at(part.broker).broker->make_console(part.source).and_then([](const auto& console) {
            return console->backlog();
          });
    }
    report.backlog = backlog.value_or(Backlog());
    report.last_error = backlog ? "" : backlog.error().message;
    if (report.backlog.paused) report.state = route::State::paused;
    add_part(overview.routes, std::make_shared<config::Route>(part), report, std::nullopt);
  }
  return to_json(overview).text();
}

std::string cell(const json::Value& object, std::string_view name, std::string_view if_null = "-") {
  const json::Value* value = object.find(name);
  if (value == nullptr || value->is_null()) return std::string(if_null);
  return printable(value->is_string() ? value->string : value->text, 500);
}

void print_status(const json::Value& status) {
  std::vector<std::vector<std::string>> rows{
      {"ROUTE", "STATE", "LAG", "PENDING", "MSG/S", "DEAD LETTERS", "LAST ERROR"}};
  for (const json::Value& route : *status.find("routes")) {
    rows.push_back({cell(route, "name"), cell(route, "state"), cell(route, "lag"), cell(route, "pending"),
                    cell(route, "rate"), cell(route, "dead_letters"), cell(route, "last_error", "")});
  }
  print_table(rows);
  for (const json::Value& broker : *status.find("brokers")) {
    if (cell(broker, "connected") != "true") fmt::print("\nnot connected: {}\n", cell(broker, "last_error"));
  }
  if (const json::Value* error = status.find("reload_error"); error != nullptr && error->is_string())
    fmt::print("\nThe last reload failed, so the earlier routes still run:\n{}\n", error->string);
  if (const std::string error = cell(status, "listener_error", ""); !error.empty())
    fmt::print("\n{}\n", error);
}

Status report_status(const Arguments& arguments, const Result<std::string>& text) {
  RETURN_IF_FAILED(text);
  const auto document = json::Document::parse(*text);
  if (!document || document->root().find("routes") == nullptr || document->root().find("brokers") == nullptr)
    return fail(Fault::outage, "what answers at the admin address is no ackbridge: {}", printable(*text));
  arguments.json ? fmt::print("{}\n", *text) : print_status(document->root());
  if (arguments.ready && cell(document->root(), "ready") != "true")
    return fail(Fault::outage, "the daemon is not ready");
  return {};
}

Status report_by_config(const Desk& desk) {
  const auto answer = desk.ask_daemon();
  if (answer || desk.arguments.ready) return report_status(desk.arguments, answer);
  fmt::print(stderr, "note: no daemon was reached, so this is what the brokers know: {}\n",
             answer.error().message);
  return report_status(desk.arguments, ask_brokers(desk));
}

}  // namespace

int show_status(const Arguments& arguments) {
  if (!arguments.url.empty())
    return exit_status_of(report_status(arguments, fetch_status(arguments.url, arguments.token, "")));
  if (arguments.config.empty()) {
    fmt::print(stderr, "error: give -c FILE, or --url with the daemon's admin listener\n");
    return exit_usage;
  }
  const int status = at_desk(arguments, report_by_config);
  if (status == exit_config)
    fmt::print(stderr, "\nnote: a daemon that is running keeps its routes; ask it with `status --url URL`\n");
  return status;
}

}  // namespace ackbridge::cli
