#include "faults/checker/checker.h"

#include <fmt/format.h>

#include <utility>

#include "support/sites/cue.h"

namespace ackbridge::faults {
namespace {

struct Fate {
  std::string_view script;
  unsigned parts = 1;
  bool dead_letter = false;
};

// Primes, so that every key meets every fate.
Fate fate_of(const Plot& plot, size_t n) {
  if (!plot.has_handler) return {};
  if (n % 499 == 1) return {R"("act":"dead_letter")", 0, true};
  if (n % 4001 == 2) return {R"("act":"throw")", 0, true};
  if (n % 2003 == 3) return {R"("act":"retry","times":1,"outputs":2)", 2};
  if (n % 103 == 4) return {R"("act":"drop","outputs":0)", 0};
  if (n % 11 == 5) return {R"("outputs":3)", 3};
  return {};
}

}  // namespace

test::Sample Plot::input(size_t n) const {
  return test::cue(static_cast<long long>(n), fmt::format("k{}", n % keys), fate_of(*this, n).script);
}

bool Plot::is_plain(size_t n) const { return fate_of(*this, n).script.empty(); }

std::string Violations::text() const {
  return fmt::format("{} lost, {} duplicated, {} torn, {} misplaced, {} damaged, {} out of order{}", lost,
                     duplicated, torn, misplaced, damaged, disordered, examples);
}

Checker::Seen& Checker::seen(size_t n) {
  if (n >= seen_.size()) seen_.resize(n + 1);
  return seen_[n];
}

void Checker::see_output(const test::Sample& output) {
  const std::string& body = output.body;
  const size_t n = test::number_in(body, "n");
  const size_t part = plot_.has_handler ? test::number_in(body, "part") : 0;
  Seen& own = seen(n);
  const test::Sample input = plot_.input(n);
  own.damaged |=
      plot_.has_handler
          ? !body.starts_with(fmt::format(R"({{"n":{},"key":"{}","part":{},)", n, input.partition, part))
          : body != input.body;
  own.damaged |= plot_.keeps_order && !output.partition.empty() && output.partition != input.partition;
  own.twice |= (std::exchange(own.parts, own.parts | (1U << part)) & (1U << part)) != 0;
  const auto before = std::exchange(latest_[n % plot_.keys], {n, part});
  if (plot_.keeps_order && !own.twice && before > std::pair(n, part)) seen(before.first).early = true;
}

void Checker::see_dead_letter(const test::Sample& letter) {
  const size_t n = test::number_in(letter.body, "n");
  Seen& own = seen(n);
  own.damaged |= letter.body != plot_.input(n).body;
  own.twice |= std::exchange(own.dead_letter, true);
}

Violations Checker::judge(size_t inputs) const {
  Violations found;
  for (size_t n = 0; n < std::max(inputs, seen_.size()); ++n) {
    const Seen own = n < seen_.size() ? seen_[n] : Seen{};
    const Fate fate = n < inputs ? fate_of(plot_, n) : Fate{.parts = 0};
    const unsigned all_parts = (1U << fate.parts) - 1;
    const auto note = [&](size_t& count, std::string_view what) {
      if (++count <= 3) found.examples += fmt::format("\n  {}: {}", what, plot_.input(n).body);
    };
    if ((own.parts & ~all_parts) != 0 || (own.dead_letter && !fate.dead_letter)) {
      note(found.misplaced, "misplaced");
    } else if (own.parts != 0 && own.parts != all_parts) {
      note(found.torn, "torn");
    } else if (own.parts != all_parts || own.dead_letter != fate.dead_letter) {
      note(found.lost, "lost");
    }
    if (own.twice) note(found.duplicated, "duplicated");
    if (own.damaged) note(found.damaged, "damaged");
    if (own.early) note(found.disordered, "before an earlier one of its key");
  }
  return found;
}

}  // namespace ackbridge::faults
