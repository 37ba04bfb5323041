#include <thread>

#include "cli/desk.h"
#include "json/document.h"

namespace ackbridge::cli {
namespace {

// False if the daemon cannot be asked.
bool daemon_still_runs(const Desk& desk) {
  const std::string text = desk.ask_daemon().value_or("");
  const auto document = json::Document::parse(text);
  const json::Value* routes = document ? document->root().find("routes") : nullptr;
  if (routes == nullptr) return false;
  for (const json::Value& route : *routes) {
    const json::Value* name = route.find("name");
    const json::Value* state = route.find("state");
    if (name != nullptr && name->string == desk.arguments.target)
      return state != nullptr && state->string == "running";
  }
  return false;
}

Status set_paused(const Desk& desk, bool paused) {
  const std::string& route = desk.arguments.target;
  VALUE_OR_RETURN(steering, desk.steering(route));
  RETURN_IF_FAILED(steering.set_paused(paused));
  // So that what a script does next is not still handled.
  const auto deadline = Clock::now() + std::chrono::seconds(10);
  while (paused && Clock::now() < deadline && daemon_still_runs(desk))
    std::this_thread::sleep_for(Millis(50));
  const bool is_finishing = paused && Clock::now() >= deadline;
  desk.answer(JsonObject().add("route", route).add("paused", paused),
              fmt::format("route `{}` is {}{}", route, paused ? "paused" : "resumed",
                          is_finishing ? "; it still finishes what it has read" : ""));
  return {};
}

}  // namespace

int pause_route(const Arguments& arguments) {
  return at_desk(arguments, [](const Desk& desk) { return set_paused(desk, true); });
}

int resume_route(const Arguments& arguments) {
  return at_desk(arguments, [](const Desk& desk) { return set_paused(desk, false); });
}

}  // namespace ackbridge::cli
