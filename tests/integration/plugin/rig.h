// Runs a plugin's handler as a route would, and records what it publishes.
#pragma once

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "plugin/catalog.h"
#include "support/files.h"

namespace ackbridge::plugin {

using Kind = Outcome::Kind;
using Fields = std::vector<Field>;
using Lines = std::vector<std::string>;

inline std::string test_plugin(std::string_view name) {
  return test::build_path(fmt::format("tests/integration/plugin/plugins/{}.so", name));
}

// The shipped plugins, and the sound ones of the tests.
inline const Catalog& catalog() {
  static const Catalog loaded = [] {
    Catalog all;
    REQUIRE(all.add_folder(test::build_path("plugins")).empty());
    REQUIRE(all.add_file(test::build_path("tests/integration/plugin/probes/plugin_probes.so")));
    REQUIRE(all.add_file(test_plugin("plugin_careless")));
    return all;
  }();
  return loaded;
}

inline std::string log_of(const std::function<void()>& work) {
  const test::TempFolder folder;
  FILE* const file = std::fopen(folder.path("log").c_str(), "w");
  const int original = dup(STDERR_FILENO);
  dup2(fileno(file), STDERR_FILENO);
  work();
  dup2(original, STDERR_FILENO);
  close(original);
  std::fclose(file);
  return test::read_file(folder.path("log"));
}

class Rig : public Emitter {
 public:
  explicit Rig(std::string_view name, std::string_view options = "{}", const Catalog& from = catalog()) {
    auto bound = from.bind(name, options, "orders");
    REQUIRE_MESSAGE(bound, bound.error().message);
    handler = std::move(*bound);
    worker = handler->make_worker().value();
  }

  Outcome run(std::string_view body, const Fields& headers = {}) {
    return run_all({{.message = {body, headers}, .id = "7-0"}}).front();
  }

  std::vector<Outcome> run_all(const std::vector<Input>& inputs) {
    std::vector<const Input*> pointers;
    pointers.reserve(inputs.size());
    for (const Input& input : inputs) pointers.push_back(&input);
    std::vector<Outcome> outcomes(inputs.size());
    discard();
    worker->handle(pointers, outcomes, *this);
    return outcomes;
  }

  // The one block that an acknowledged input gives, without its slot; or else the outcome's reason.
  std::string answer(std::string_view body, const Fields& headers = {}) {
    const Outcome outcome = run(body, headers);
    if (outcome.kind != Kind::ack) return outcome.reason;
    REQUIRE(blocks.size() == 1);
    return blocks[0].substr(blocks[0].find(": ") + 2);
  }

  Status publish(size_t input, std::span<const Output> block) override {
    if (is_down) return fail(Fault::outage, "the broker is away");
    if (block.empty()) return {};
    std::string line = fmt::format("{}{}: ", std::string(input, '>'), handler->slots().at(block[0].slot));
    for (const Output& output : block) {
      line += fmt::format("{}{}", &output == block.data() ? "" : " + ", output.message.body);
      for (const Field& header : output.message.headers)
        line += fmt::format(" {}={}", header.name, header.value);
      if (!output.id.empty()) line += fmt::format(" #{}", output.id);
      if (!output.partition.empty()) line += fmt::format(" @{}", output.partition);
    }
    blocks.push_back(line);
    return {};
  }
  void discard() override { blocks.clear(); }

  std::unique_ptr<Handler> handler;
  std::unique_ptr<Worker> worker;
  bool is_down = false;
  // Of the last run, each as `slot: body name=value #id @partition + body`, after a `>` for each earlier
  // input.
  Lines blocks;
};

}  // namespace ackbridge::plugin
