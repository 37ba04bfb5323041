#include "redis/script.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "redis/lua.h"

namespace ackbridge::redis {
namespace {

// Redis hashes a script on every call, so comments and indentation stay here.
void append_code(std::string& code, std::string_view source) {
  for (const auto part : std::views::split(source, '\n')) {
    std::string_view line(part);
    line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
    if (!line.empty() && !line.starts_with("--")) code.append(line) += '\n';
  }
}

// Redis has no `require`, so each module goes before the first script or module that names it.
void append_modules(std::string& code, std::string_view source, std::set<std::string_view>& present) {
  for (const auto& [file, module] : lua::files) {
    const std::string_view name = file.substr(0, file.rfind('.'));
    if (!source.contains(fmt::format("require('{}')", name)) || !present.insert(name).second) continue;
    append_modules(code, module, present);
    code += fmt::format("modules.{} = (function()\n", name);
    append_code(code, module);
    code += "end)()\n";
  }
}

std::map<std::string_view, std::string> link_all() {
  std::map<std::string_view, std::string> linked;
  for (const auto& [file, source] : lua::files) {
    std::string& code = linked[source];
    if (source.contains("require("))
      code = "local modules = {}\nlocal function require(n) return modules[n] end\n";
    std::set<std::string_view> present;
    append_modules(code, source, present);
    append_code(code, source);
  }
  return linked;
}

}  // namespace

Command Script::command() const {
  static const auto linked = link_all();
  return Command("EVAL", linked.at(source), keys.size(), keys, arguments);
}

}  // namespace ackbridge::redis
