#include <algorithm>
#include <filesystem>
#include <fstream>

#include "cli/commands.h"
#include "config/files.h"
#include "core/json_builder.h"
#include "plugin_template.h"

namespace ackbridge::cli {
namespace {

// It goes into CMake, C++, YAML and a shell command as it is.
bool is_project_name(std::string_view name) {
  constexpr size_t size_max = 100;
  return !name.empty() && name.size() <= size_max && name.front() != '-' &&
         std::ranges::all_of(name, [](unsigned char letter) {
           return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
         });
}

std::string fill_template(std::string_view pattern, std::string_view name, std::string_view sdk) {
  std::string text(pattern);
  using Blank = std::pair<std::string_view, std::string_view>;
  for (const auto& [blank, value] :
       {Blank{"@NAME@", name}, {"@VERSION@", ACKBRIDGE_VERSION}, {"@SDK@", sdk}}) {
    for (size_t at = text.find(blank); at != std::string::npos; at = text.find(blank, at + value.size()))
      text.replace(at, blank.size(), value);
  }
  return text;
}

Status write_project(const std::filesystem::path& folder, const std::string& name) {
  const std::string sdk = config::shipped_folder("sdk");
  if (sdk.empty()) {
    return fail(Fault::config,
                "the SDK is neither beside this program nor in its `lib/ackbridge`; install it again");
  }
  std::error_code error;
  if (!std::filesystem::create_directories(folder, error) && !error &&
      !std::filesystem::is_empty(folder, error)) {
    return fail(Fault::config, "`{}` exists and is not empty; choose another name", folder.string());
  }
  if (error) return fail(Fault::config, "cannot make the folder `{}`: {}", folder.string(), error.message());
  for (const auto& [file, pattern] : plugin_template::files) {
    const std::filesystem::path path = folder / std::filesystem::path(file).stem();
    if (!(std::ofstream(path) << fill_template(pattern, name, sdk) << std::flush)) {
      return fail(Fault::config, "cannot write `{}`: {}", path.string(),
                  std::generic_category().message(errno));
    }
  }
  return {};
}

}  // namespace

int plugin_new(const Arguments& arguments) {
  std::filesystem::path folder = arguments.plugin;
  if (!folder.has_filename()) folder = folder.parent_path();
  const std::string name = folder.filename();
  if (!is_project_name(name)) {
    fmt::print(stderr, "error: `{}` cannot name a plugin\nhelp: use letters, digits, `_` and `-`\n",
               printable(name));
    return exit_usage;
  }
  if (const Status written = write_project(folder, name); !written) {
    fmt::print(stderr, "error: {}\n", written.error().message);
    return exit_failure;
  }
  if (arguments.json) {
    fmt::print("{}\n", JsonObject().add("folder", folder.string()).add("handler", name).text());
    return 0;
  }
  if (folder.has_parent_path())
    fmt::print("Wrote {}. Next, in {}:\n", folder.string(), folder.parent_path().string());
  if (!folder.has_parent_path()) fmt::print("Wrote {}. Next:\n", name);
  fmt::print(
      "  cmake -S {0} -B out && cmake --build out\n"
      "  ackbridge test -c {0}/routes.yaml\n"
      "  ackbridge run -c {0}/routes.yaml\n",
      name);
  return 0;
}

}  // namespace ackbridge::cli
