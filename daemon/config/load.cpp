#include "config/load.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "config/files.h"
#include "config/sections.h"

namespace ackbridge::config {
namespace {

constexpr size_t diagnostics_max = 200;

Keys file_keys() {
  return {
      {.name = "brokers",
       .type = Type::named,
       .meaning = "The Redis servers and queues, each under a name of your choice.",
       .required = true,
       .noun = "broker",
       .keys = broker_keys()},
      {.name = "admin",
       .type = Type::section,
       .meaning = "Serves `/healthz`, `/readyz` and `/metrics`.",
       .keys = listener_keys()},
      {.name = "plugins",
       .type = Type::names,
       .meaning = "The folders whose `*.so` files hold the handlers, relative to this file.",
       .derived_fallback = "`plugins` beside the executable, else the installed folder"},
      {.name = "log",
       .type = Type::section,
       .meaning = "The log, on standard error.",
       .keys = {{.name = "level",
                 .type = Type::choice,
                 .meaning = "The least level that is logged.",
                 .fallback = "info",
                 .choices = {"debug", "info", "warn", "error"}}}},  // In the order of log::Level.
      {.name = "routes",
       .type = Type::named,
       .meaning = "The routes, each under a name of your choice.",
       .noun = "route",
       .keys = route_keys()},
  };
}

std::vector<Placed<std::string>> read_plugin_folders(const Value& plugins) {
  std::vector<Placed<std::string>> folders;
  const auto add = [&](std::string folder, const Place& place) {
    if (folder.empty() || std::ranges::contains(folders, folder, &Placed<std::string>::value)) return;
    folders.push_back({std::move(folder), place});
  };
  if (!plugins.given) add(default_plugin_folder(), {plugins.place.file});
  for (const Value& folder : plugins.children) add(beside(folder.place.file, folder.text), folder.place);
  return folders;
}

void check_listeners_differ(const Value& file, Diagnostics& diagnostics) {
  std::map<std::string, const Value*> taken;
  const auto take = [&](const Value& listen) {
    if (!listen.usable()) return;
    if (const auto [first, is_new] = taken.emplace(listen.text, &listen); !is_new) {
      diagnostics.push_back({listen.place,
                             fmt::format("{} is the same as {}", listen.label, first->second->label),
                             "give each listener its own port"});
    }
  };
  for (const Value& broker : file["brokers"].children) take(broker["serve"]["listen"]);
  take(file["admin"]["listen"]);
}

Config read_config(const Value& file, Diagnostics& diagnostics) {
  Config config;
  KnownBrokers brokers;
  for (const Value& broker : file["brokers"].children)
    brokers.push_back(read_broker(broker, config, diagnostics));
  config.admin = read_listener(file["admin"], diagnostics);
  config.plugin_folders = read_plugin_folders(file["plugins"]);
  config.log_level = static_cast<log::Level>(file["log"]["level"].number);
  for (const Value& route : file["routes"].children)
    config.routes.push_back(read_route(route, brokers, diagnostics));
  check_listeners_differ(file, diagnostics);
  check_flow(config.routes, brokers, diagnostics);
  return config;
}

// A mistake under an anchor is found once for each alias, and is told once.
Diagnostics in_file_order(Diagnostics diagnostics) {
  const auto order = [](const Diagnostic& each) {
    return std::tie(each.place.line, each.place.column, each.help);
  };
  std::ranges::stable_sort(diagnostics, {}, order);
  diagnostics.erase(std::ranges::unique(diagnostics, {}, order).begin(), diagnostics.end());
  if (const size_t count = diagnostics.size(); count > diagnostics_max) {
    diagnostics.resize(diagnostics_max);
    diagnostics.push_back({{diagnostics.front().place.file},
                           fmt::format("there are {} more mistakes", count - diagnostics_max),
                           "mend those above, and check again"});
  }
  return diagnostics;
}

}  // namespace

const Key& file_key() {
  static const Key key{.type = Type::section, .keys = file_keys()};
  return key;
}

std::expected<Config, Diagnostics> parse(std::string text, const std::string& path) {
  Diagnostics diagnostics;
  Config config;
  if (const auto root = read_yaml(std::move(text), path, diagnostics)) {
    config = read_config(check_values(*root, file_key(), diagnostics), diagnostics);
  }
  if (!diagnostics.empty()) return std::unexpected(in_file_order(std::move(diagnostics)));
  return config;
}

std::expected<Config, Diagnostics> load(const std::string& path) {
  auto text = read_file(path, file_bytes_max);
  if (text) return parse(std::move(*text), path);
  return std::unexpected(Diagnostics{{{path},
                                      fmt::format("cannot read the config file: {}", text.error().message),
                                      "give the path of a YAML file"}});
}

}  // namespace ackbridge::config
