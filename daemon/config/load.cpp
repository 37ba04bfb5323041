#include "config/load.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "config/files.h"
#include "config/redis_slots.h"
#include "config/sections.h"
#include "config/tree.h"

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
       .meaning = "Serves health checks, metrics, and the status page, which shows and replays dead letters.",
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
                 .choices = {"debug", "info", "warn", "error"}},  // In the order of log::Level.
                {.name = "format",
                 .type = Type::choice,
                 .meaning = "`json` writes one object a line.",
                 .fallback = "text",
                 .choices = {"text", "json"}}}},
      {.name = "routes",
       .type = Type::named,
       .meaning = "The routes, each under a name of your choice.",
       .noun = "route",
       .keys = route_keys()},
      {.name = "tests",
       .type = Type::named,
       .meaning = "What `ackbridge test` runs, each under a name of your choice.",
       .noun = "test",
       .keys = test_keys()},
  };
}

std::vector<Placed<std::string>> read_plugin_folders(const Value& plugins) {
  std::vector<Placed<std::string>> folders;
  const auto add = [&](std::string folder, const Place& place) {
    if (folder.empty() || std::ranges::contains(folders, folder, &Placed<std::string>::value)) return;
    folders.push_back({std::move(folder), place});
  };
  if (!plugins.given) add(shipped_folder("plugins"), {plugins.place.file});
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

// For Purpose::test: takes the brokers and listeners out of the file, and keeps the brokers' names.
KnownBrokers remove_connections(Node& root, Key& table) {
  KnownBrokers brokers;
  for (const Node::Child& section : root.children) {
    if (section.key->text != "brokers" || section.value->kind != Node::Kind::map) continue;
    for (const Node::Child& broker : section.value->children) {
      brokers.push_back({.name = broker.key->text, .server = broker.key->text});
    }
  }
  if (brokers.empty()) return {};
  std::ranges::find(table.keys, "brokers", &Key::name)->required = false;
  std::erase_if(root.children, [](const Node::Child& section) {
    return section.key->text == "brokers" || section.key->text == "admin";
  });
  return brokers;
}

void read_config(Node root, Purpose purpose, Config& config, Diagnostics& diagnostics) {
  if (root.kind == Node::Kind::null) {
    return diagnostics.push_back(
        {root.place, "the file is empty",
         "begin with a broker, as in `brokers: {redis: {url: \"redis://localhost:6379\"}}`"});
  }
  Key table = file_key();
  KnownBrokers brokers = purpose == Purpose::test ? remove_connections(root, table) : KnownBrokers();
  const Value file = check_values(root, table, config.files, diagnostics);

  for (const Value& broker : file["brokers"].children)
    brokers.push_back(read_broker(broker, config, diagnostics));
  config.admin = read_listener(file["admin"], diagnostics);
  config.admin_fingerprint = file["admin"].fingerprint() + watch_public_key(config.admin, config.files);
  config.plugin_folders = read_plugin_folders(file["plugins"]);
  config.log_level = static_cast<log::Level>(file["log"]["level"].number);
  config.log_json = file["log"]["format"].text == "json";
  for (const Value& route : file["routes"].children)
    std::ranges::move(read_route(route, brokers, diagnostics), std::back_inserter(config.routes));
  for (Route& route : config.routes) fit_to_cluster(route, config.brokers, diagnostics);
  for (const Value& test : file["tests"].children)
    config.tests.push_back(read_test(test, config.routes, diagnostics));
  check_listeners_differ(file, diagnostics);
  check_flow(config.routes, brokers, diagnostics);
}

// A mistake under an anchor is found once for each alias, and is told once.
Diagnostics in_file_order(Diagnostics diagnostics) {
  const auto order = [](const Diagnostic& each) {
    return std::tie(each.place.file, each.place.line, each.place.column, each.help);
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

std::expected<Config, Diagnostics> check_tree(const Node* root, Purpose purpose, Config& config,
                                              Diagnostics diagnostics) {
  if (root != nullptr) read_config(*root, purpose, config, diagnostics);
  if (!diagnostics.empty()) return std::unexpected(in_file_order(std::move(diagnostics)));
  std::ranges::sort(config.files);
  config.files.erase(std::ranges::unique(config.files).begin(), config.files.end());
  return config;
}

}  // namespace

const Key& file_key() {
  static const Key key{.type = Type::section, .keys = file_keys()};
  return key;
}

std::expected<Config, Diagnostics> parse(std::string text, const std::string& path) {
  Diagnostics diagnostics;
  const auto root = read_yaml(std::move(text), path, diagnostics);
  Config config;
  return check_tree(root.get(), Purpose::run, config, std::move(diagnostics));
}

std::expected<Config, Diagnostics> load(const std::string& path, Purpose purpose,
                                        std::vector<std::string>* files_tried) {
  Config config;
  Diagnostics diagnostics;
  const auto root = read_tree(path, config.files, diagnostics);
  auto checked = check_tree(root.get(), purpose, config, std::move(diagnostics));
  if (files_tried != nullptr) *files_tried = std::move(config.files);
  return checked;
}

}  // namespace ackbridge::config
