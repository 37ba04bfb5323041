#include "faults/checker/checker.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

namespace ackbridge::faults {

TEST_CASE("the checker passes a right result, and names each kind of wrong one") {
  // Input 1 is dead-lettered, 2 too, 3 has two outputs, 4 none and 5 three.
  const Plot plot{.keys = 1, .has_handler = true, .keeps_order = true};
  const auto output = [](int n, int part) {
    return test::Sample{.body = fmt::format(R"({{"n":{},"key":"k0","part":{},"attempt":1}})", n, part),
                        .partition = "k0"};
  };
  std::vector outputs{output(0, 0), output(3, 0), output(3, 1), output(5, 0), output(5, 1), output(5, 2)};
  std::vector letters{plot.input(1), plot.input(2)};
  size_t Violations::* expected = nullptr;
  SUBCASE("right") {}
  SUBCASE("a lost output") { outputs.erase(outputs.begin()), expected = &Violations::lost; }
  SUBCASE("a lost dead letter") { letters.pop_back(), expected = &Violations::lost; }
  SUBCASE("an output twice") { outputs.push_back(output(5, 2)), expected = &Violations::duplicated; }
  SUBCASE("a dead letter twice") { letters.push_back(plot.input(1)), expected = &Violations::duplicated; }
  SUBCASE("half a transaction") { outputs.pop_back(), expected = &Violations::torn; }
  SUBCASE("an output and a dead letter") {
    letters.push_back(plot.input(0)), expected = &Violations::misplaced;
  }
  SUBCASE("an output without an input") {
    outputs.push_back(output(6, 0)), expected = &Violations::misplaced;
  }
  SUBCASE("another partition") { outputs[0].partition = "k1", expected = &Violations::damaged; }
  SUBCASE("another body") { letters[0].body += ' ', expected = &Violations::damaged; }
  SUBCASE("inputs swapped") { std::swap(outputs[0], outputs[1]), expected = &Violations::disordered; }
  SUBCASE("parts swapped") { std::swap(outputs[4], outputs[5]), expected = &Violations::disordered; }

  Checker checker(plot);
  for (const auto& each : outputs) checker.see_output(each);
  for (const auto& each : letters) checker.see_dead_letter(each);
  const Violations found = checker.judge(6);
  INFO(found.text());
  CHECK(found.total() == (expected == nullptr ? 0 : 1));
  if (expected != nullptr) CHECK(found.*expected == 1);
}

}  // namespace ackbridge::faults
