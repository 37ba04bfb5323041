#include "cli/setup.h"

#include <algorithm>

#include "cli/commands.h"
#include "core/json_builder.h"
#include "plugin/catalog.h"

namespace ackbridge::cli {
namespace {

void order_slots(config::Route& route, const std::vector<std::string>& declared,
                 config::Diagnostics& mistakes) {
  for (const config::Slot& slot : route.out) {
    if (std::ranges::contains(declared, slot.name)) continue;
    mistakes.push_back(
        {slot.place, fmt::format("handler `{}` has no slot `{}`", route.handler.value, slot.name),
         declared.empty() ? "it publishes nothing: remove `out`" : config::suggest(slot.name, declared)});
  }
  for (const std::string& name : declared) {
    if (std::ranges::contains(route.out, name, &config::Slot::name)) continue;
    mistakes.push_back(
        {route.handler.place,
         fmt::format("route `{}` does not bind the slot `{}` of its handler", route.name, name),
         fmt::format("add `{}: {{broker: NAME, stream: NAME}}` under `out`", name)});
  }
  std::ranges::stable_sort(route.out, {},
                           [&](const config::Slot& slot) { return std::ranges::find(declared, slot.name); });
}

std::shared_ptr<Handler> bind_handler(config::Route& route, const plugin::Catalog& catalog,
                                      config::Diagnostics& mistakes) {
  const plugin::HandlerInfo* info = catalog.find(route.handler.value);
  if (info == nullptr) {
    std::vector<std::string> known;
    for (const plugin::HandlerInfo& handler : catalog.handlers()) known.push_back(handler.name);
    mistakes.push_back({route.handler.place, fmt::format("no plugin has a handler `{}`", route.handler.value),
                        known.empty() ? "no plugin is loaded: set `plugins` to the folder of its .so file"
                                      : config::suggest(route.handler.value, known)});
    return nullptr;
  }
  std::vector<std::string> declared;
  declared.reserve(info->slots.size());
  for (const plugin::SlotInfo& slot : info->slots) declared.push_back(slot.name);
  order_slots(route, declared, mistakes);

  auto handler = catalog.bind(route.handler.value, route.options.value, route.name);
  if (handler) return std::move(*handler);
  const plugin::Refusal& refusal = handler.error();
  mistakes.push_back(
      {route.place_of_option(refusal.option, refusal.line),
       fmt::format("handler `{}` refuses its options: {}", route.handler.value, refusal.message),
       info->options.empty() ? "it takes no options" : "it takes " + info->options});
  return nullptr;
}

}  // namespace

std::expected<Setup, config::Diagnostics> bind_handlers(config::Config config) {
  Setup setup{std::move(config)};
  config::Diagnostics mistakes;
  plugin::Catalog catalog;
  for (const auto& folder : setup.config.plugin_folders) {
    for (Error& error : catalog.add_folder(folder.value))
      mistakes.push_back({folder.place, std::move(error.message), ""});
  }
  for (config::Route& route : setup.config.routes) {
    if (route.handler.value.empty()) continue;
    // The parts of a route that reads several streams have the same mistakes.
    config::Diagnostics repeated;
    auto handler = bind_handler(route, catalog, setup.handlers.contains(route.name) ? repeated : mistakes);
    if (handler) setup.plugin_hashes[route.name] = catalog.find(route.handler.value)->content_hash;
    setup.handlers[route.name] = std::move(handler);
  }
  if (!mistakes.empty()) return std::unexpected(std::move(mistakes));
  return setup;
}

std::expected<Setup, config::Diagnostics> load_setup(const std::string& path, config::Purpose purpose) {
  return config::load(path, purpose).and_then(bind_handlers);
}

int report_mistakes(const config::Diagnostics& mistakes, bool as_json) {
  if (!as_json) {
    fmt::print(stderr, "{}", config::render(mistakes));
    return exit_config;
  }
  JsonArray errors;
  for (const auto& [place, message, help] : mistakes) {
    errors.add(JsonObject()
                   .add("file", place.file)
                   .add("line", place.line)
                   .add("column", place.column)
                   .add("message", message)
                   .add("help", help));
  }
  fmt::print("{}\n", JsonObject().add("ok", false).add("errors", errors).text());
  return exit_config;
}

}  // namespace ackbridge::cli
