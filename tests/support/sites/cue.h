// Messages for the handlers of tests/support/puppet, and what comes of them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/sites/site.h"

namespace ackbridge::test {

using Numbers = std::vector<long long>;

// `script` is more members of the body: R"("act":"retry","times":2)".
Sample cue(long long n, std::string_view key = "k", std::string_view script = {});
// Numbered from `first`, and dealt out in turn to `keys` keys.
std::vector<Sample> cues(long long first, long long count, int keys = 1, std::string_view script = {});
// A script that notes each run, and then waits until `gates` has a file `open`.
std::string gated(const TempFolder& gates);

// The integer member `name` of compact JSON.
long long number_in(std::string_view json, std::string_view name);
// The member `n` of each.
Numbers numbers(const std::vector<Sample>& samples);

struct Run {
  long long attempt;
  Millis at;  // By the steady clock.
};

// The runs of the message `n`, which has "trace":true, from a daemon's log.
std::vector<Run> runs_of(long long n, std::string_view log);

// What is wrong with the outputs of cues(0, count, keys), each of which makes `parts`. Empty if nothing.
// With `keys` at 0, order does not matter.
std::string audit(const std::vector<Sample>& outputs, long long count, int keys, int parts = 1);

}  // namespace ackbridge::test
