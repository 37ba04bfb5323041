#include <filesystem>

#include "cli/commands.h"
#include "core/json_builder.h"
#include "core/optional_text.h"
#include "plugin/catalog.h"

namespace ackbridge::cli {
namespace {

JsonObject contract_json(const plugin::MessageContract& contract) {
  return JsonObject()
      .add("body", null_if_empty(contract.body))
      .add("headers", null_if_empty(contract.headers));
}

JsonObject handler_json(const plugin::HandlerInfo& handler) {
  JsonArray slots;
  for (const plugin::SlotInfo& slot : handler.slots) {
    JsonArray admits;
    for (const plugin::MessageContract& contract : slot.admits) admits.add(contract_json(contract));
    slots.add(JsonObject().add("name", slot.name).add("admits", admits));
  }
  return JsonObject()
      .add("name", handler.name)
      .add("file", handler.file)
      .add("input", contract_json(handler.input))
      .add("options", null_if_empty(handler.options))
      .add("batch_max", handler.batch_max)
      .add("slots", slots);
}

void print_contract(std::string_view label, const plugin::MessageContract& contract) {
  fmt::print("  {:<8} {}\n", label, contract.body.empty() ? "anything" : contract.body);
  if (!contract.headers.empty()) fmt::print("  {:<8} with headers {}\n", "", contract.headers);
}

void print_handler(const plugin::HandlerInfo& handler) {
  fmt::print("handler {} ({})\n", handler.name, handler.file);
  print_contract("reads", handler.input);
  if (handler.batch_max > 1) fmt::print("  {:<8} up to {} inputs\n", "batch", handler.batch_max);
  if (!handler.options.empty()) fmt::print("  {:<8} {}\n", "options", handler.options);
  for (const plugin::SlotInfo& slot : handler.slots) {
    fmt::print("  {:<8} {}\n", "slot", slot.name);
    for (const plugin::MessageContract& contract : slot.admits) print_contract("  admits", contract);
  }
}

}  // namespace

int plugin_inspect(const Arguments& arguments) {
  plugin::Catalog catalog;
  std::vector<Error> errors;
  if (std::error_code ignored; std::filesystem::is_directory(arguments.plugin, ignored)) {
    errors = catalog.add_folder(arguments.plugin);
    if (errors.empty() && catalog.handlers().empty())
      errors.push_back({Fault::config, fmt::format("the folder `{}` has no `*.so` file", arguments.plugin)});
  } else if (const Status added = catalog.add_file(arguments.plugin); !added) {
    errors.push_back(added.error());
  }

  if (arguments.json) {
    JsonArray handlers;
    JsonArray messages;
    for (const plugin::HandlerInfo& handler : catalog.handlers()) handlers.add(handler_json(handler));
    for (const Error& error : errors) messages.add(JsonObject().add("message", error.message));
    fmt::print(
        "{}\n",
        JsonObject().add("ok", errors.empty()).add("handlers", handlers).add("errors", messages).text());
  } else {
    for (const plugin::HandlerInfo& handler : catalog.handlers()) {
      if (&handler != catalog.handlers().data()) fmt::print("\n");
      print_handler(handler);
    }
    for (const Error& error : errors) fmt::print(stderr, "error: {}\n", error.message);
  }
  return errors.empty() ? 0 : exit_failure;
}

}  // namespace ackbridge::cli
