// What the tests of operation share.
#pragma once

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <ranges>

#include "support/sites/cue.h"
#include "support/sites/rig.h"

namespace ackbridge::test {

// `ackbridge ARGUMENTS -c FILE`, as in a shell beside the daemon.
inline Finished command(const Daemon& daemon, std::vector<std::string> arguments, std::string input = {}) {
  arguments.insert(arguments.begin(), build_path("ackbridge"));
  arguments.insert(arguments.end(), {"-c", daemon.config_path()});
  return run({.arguments = std::move(arguments),
              .environment = {fmt::format("ADMIN_PORT={}", daemon.admin_port())},
              .input = std::move(input)});
}

// The output of a command that must succeed.
inline std::string output_of(const Daemon& daemon, std::vector<std::string> arguments,
                             std::string input = {}) {
  const Finished finished = command(daemon, std::move(arguments), std::move(input));
  REQUIRE_MESSAGE(finished.status == 0, finished.errors);
  return finished.output;
}

inline void check_refusal(const Finished& finished, std::string_view words) {
  CHECK(finished.status == 1);
  CHECK_MESSAGE(finished.errors.contains(words), finished.errors);
}

inline size_t occurrences(std::string_view text, std::string_view words) {
  return text.empty() ? 0 : std::ranges::distance(std::views::split(text, words)) - 1;
}

// The first string member `name` of compact JSON.
inline std::string string_in(const std::string& json, std::string_view name) {
  const std::string label = fmt::format(R"("{}":")", name);
  REQUIRE_MESSAGE(json.contains(label), json);
  const size_t begin = json.find(label) + label.size();
  return json.substr(begin, json.find('"', begin) - begin);
}

inline Direction direction_named(std::string_view name) {
  const auto all = directions();
  return *std::ranges::find(all, name, &Direction::name);
}

}  // namespace ackbridge::test
