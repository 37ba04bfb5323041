// The commands that an author of handlers runs.
#pragma once

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <string>
#include <vector>

#include "json/document.h"
#include "support/files.h"
#include "support/process.h"

namespace ackbridge::test {

inline constexpr Millis build_patience = 500s;

inline Finished run_ackbridge(std::vector<std::string> arguments, const std::string& folder = {}) {
  arguments.insert(arguments.begin(), build_path("ackbridge"));
  return run({.arguments = arguments, .folder = folder});
}

// Runs a script that must succeed, with this build's `ackbridge` on the PATH. Returns its output.
inline std::string shell(const std::string& script, const TempFolder& folder,
                         std::vector<std::string> environment = {}) {
  environment.push_back(fmt::format("PATH={}:{}", build_path(""), std::getenv("PATH")));
  const Finished finished =
      run({.arguments = {"bash", "-ec", "trap 'jobs -p | xargs -r kill || true' EXIT\n" + script},
           .environment = environment,
           .folder = folder.path(),
           .end_signal = SIGTERM},
          build_patience);
  REQUIRE_MESSAGE(finished.status == 0, script, "\n", finished.output, finished.errors);
  return finished.output;
}

inline void check_holds(const std::string& text, std::string_view part) {
  CHECK_MESSAGE(text.contains(part), "`", part, "` is not in:\n", text);
}

inline std::string probes_folder() { return build_path("tests/integration/plugin/probes"); }

}  // namespace ackbridge::test
