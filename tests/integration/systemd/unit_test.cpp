#include <doctest/doctest.h>
#include <fmt/ranges.h>

#include <map>
#include <set>
#include <sstream>

#include "support/sites/cue.h"
#include "support/sites/rig.h"

namespace ackbridge::test {
namespace {

using Names = std::set<std::string>;

std::string unit_text() { return read_file(source_path("systemd/ackbridge.service")); }

Names expand(const std::string& name) {
  if (!name.starts_with('@')) return {name};
  std::istringstream lines(run({.arguments = {"systemd-analyze", "syscall-filter", name}}).output);
  Names calls;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("    ") && !line.contains('#')) calls.merge(expand(line.substr(4)));
  }
  return calls;
}

Names allowed_calls() {
  constexpr std::string_view key = "SystemCallFilter=";
  std::istringstream lines(unit_text());
  Names allowed;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(key)) continue;
    const bool denies = line[key.size()] == '~';
    std::istringstream names(line.substr(key.size() + (denies ? 1 : 0)));
    for (std::string name; names >> name;) {
      for (const std::string& call : expand(name))
        denies ? void(allowed.erase(call)) : void(allowed.insert(call));
    }
  }
  return allowed;
}

DaemonOptions confined_to(const Names& calls) {
  return {.environment = {"CONFINED=" + build_path("ackbridge"),
                          fmt::format("ALLOWED_CALLS={}", fmt::join(calls, " "))},
          .program = build_path("tests/integration/systemd/confine")};
}

}  // namespace

TEST_CASE("the unit is valid, and its exposure is 1.3 or less") {
  std::string unit = unit_text();
  constexpr std::string_view installed = "/usr/bin/ackbridge";
  while (unit.contains(installed))
    unit.replace(unit.find(installed), installed.size(), build_path("ackbridge"));
  const TempFolder folder;
  const std::string file = folder.write("ackbridge.service", unit);

  const Finished verified = run({.arguments = {"systemd-analyze", "verify", "--recursive-errors=no", file}});
  CHECK(verified.status == 0);
  CHECK_MESSAGE(!verified.errors.contains("ackbridge"), verified.errors);
  const Finished scored =
      run({.arguments = {"systemd-analyze", "security", "--offline=yes", "--threshold=13", file}});
  CHECK_MESSAGE(scored.status == 0, scored.output, scored.errors);
}

TEST_CASE("within the unit's filter the daemon runs a plugin, survives its crash, reloads and stops") {
  Rig rig(stream_site(), queue_site());
  INFO(rig.logs());
  Daemon& daemon =
      rig.start({.handler = "puppet", .settings = "retry: {attempts: 1}"}, confined_to(allowed_calls()));
  daemon.wait_ready();
  rig.put(cues(0, 100));
  rig.put(cues(100, 1, 1, R"("act":"segfault")"));
  CHECK(audit(rig.outputs_when_drained(), 100, 1).empty());
  CHECK(rig.dead_letters().size() == 1);
  daemon.configure(rig.config({.handler = "puppet", .settings = "workers: 2"}));
  CHECK(eventually([&] { return daemon.metric("ackbridge_reloads_total") == 1; }));
  rig.put(cues(101, 1));
  CHECK(rig.outputs_when_drained().size() == 101);
  CHECK(daemon.stop() == 0);
}

TEST_CASE("a filter that lacks a call of the daemon's kills it") {
  Names calls = allowed_calls();
  REQUIRE(calls.erase("memfd_create") == 1);
  const Daemon daemon("brokers: {}", confined_to(calls));
  CHECK(daemon.process().wait() == 128 + SIGSYS);
}

}  // namespace ackbridge::test
