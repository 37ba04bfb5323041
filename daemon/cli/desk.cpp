#include "cli/desk.h"

#include <algorithm>

#include "core/json_text.h"
#include "core/log.h"
#include "http/client.h"

namespace ackbridge::cli {
namespace {

std::string token_to_read(const config::Listener& listener) {
  if (!listener.token.empty()) return listener.token;
  const auto reader = std::ranges::find_if(
      listener.tokens, [](const auto& token) { return token.role != config::Role::write_only; });
  return reader == listener.tokens.end() ? "" : reader->token;
}

std::string url_of(const config::Listener& listener) {
  const bool is_any = listener.host == "0.0.0.0" || listener.host == "::";
  const std::string host = is_any                        ? "localhost"
                           : listener.host.contains(':') ? '[' + listener.host + ']'
                                                         : listener.host;
  return fmt::format("{}://{}:{}", listener.tls ? "https" : "http", host, listener.port);
}

}  // namespace

Result<admin::Steering> Desk::steering(const std::string& route) const {
  if (const auto names = route_names(config); !std::ranges::contains(names, route)) {
    return fail(Fault::rejected, "there is no route `{}`; {}", printable(route),
                names.empty() ? "the config has none" : config::suggest(route, names));
  }
  admin::Steering steering;
  for (const config::Route& part : config.routes) {
    if (part.name == route) RETURN_IF_FAILED(steering.add(brokers.at(part.broker).broker, part.source));
  }
  return steering;
}

Result<Target> Desk::place(const std::string& target) const {
  const auto route = std::ranges::find(config.routes, target, &config::Route::name);
  if (route != config.routes.end()) {
    if (std::ranges::count(config.routes, target, &config::Route::name) == 1)
      return Target{brokers.at(route->broker), route->source};
    return fail(Fault::rejected, "route `{}` reads several streams; name one, like `{}:{}`", target,
                route->broker, route->source.name);
  }
  for (const auto& [name, wired] : brokers) {
    if (!target.starts_with(name + ':') || target.size() == name.size() + 1) continue;
    Target place{wired, {.name = target.substr(name.size() + 1), .group = "ackbridge"}};
    // A stream is laid out as the routes that use it say.
    const auto is_here = [&](const std::string& broker, const std::string& stream) {
      return broker == name && stream == place.subscription.name;
    };
    for (const config::Route& user : config.routes) {
      if (is_here(user.broker, user.source.name)) return Target{wired, user.source};
      for (const config::Slot& slot : user.out) {
        if (is_here(slot.broker, slot.destination.name)) place.subscription.layout = slot.destination.layout;
      }
    }
    return place;
  }
  return fail(Fault::rejected, "`{}` is neither a route nor BROKER:NAME, like `{}:orders`", printable(target),
              brokers.empty() ? "redis" : brokers.begin()->first);
}

Result<std::string> Desk::ask_daemon() const {
  if (!config.admin) return fail(Fault::config, "the config has no `admin` listener");
  const config::Listener& listener = *config.admin;
  return fetch_status(url_of(listener), token_to_read(listener), listener.tls ? listener.tls->cert_file : "");
}

Result<std::string> fetch_status(const std::string& url, const std::string& token,
                                 const std::string& ca_file) {
  http::Client client({url, token, ca_file, Millis(2'000), Millis(5'000)});
  VALUE_OR_RETURN(response, client.get("/api/status"));
  if (response.status == 200) return std::move(response.body);
  return fail(Fault::outage, "{} answers {}: {}", url, response.status, printable(response.body));
}

int exit_status_of(const Status& status) {
  if (!status) fmt::print(stderr, "error: {}\n", status.error().message);
  return status ? 0 : exit_failure;
}

void Desk::answer(const JsonObject& json, std::string_view sentence) const {
  fmt::print("{}\n", arguments.json ? json.text() : sentence);
}

int at_desk(const Arguments& arguments, const std::function<Status(const Desk&)>& command) {
  auto config = config::load(arguments.config);
  if (!config) return report_mistakes(config.error(), arguments.json);
  log::configure(log::Level::error, false);
  WiredBrokers brokers = wire_brokers(*config);
  return exit_status_of(command({arguments, std::move(*config), std::move(brokers)}));
}

std::vector<std::string> route_names(const config::Config& config) {
  std::vector<std::string> names;
  for (const config::Route& route : config.routes) {
    if (names.empty() || names.back() != route.name) names.push_back(route.name);
  }
  return names;
}

}  // namespace ackbridge::cli
