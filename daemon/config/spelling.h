#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "core/lower_case.h"

namespace ackbridge::config {

// The letters added, removed, changed or swapped between two words, whatever their case.
inline size_t spelling_distance(std::string_view typed, std::string_view known) {
  constexpr size_t compared_max = 64;
  const std::string a = lower_case(typed.substr(0, compared_max));
  const std::string b = lower_case(known.substr(0, compared_max));
  std::vector<size_t> table((a.size() + 1) * (b.size() + 1));
  const auto cost = [&](size_t i, size_t j) -> size_t& { return table[i * (b.size() + 1) + j]; };
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      cost(i, j) = i + j;
      if (i == 0 || j == 0) continue;
      const size_t changed = a[i - 1] == b[j - 1] ? 0 : 1;
      cost(i, j) = std::min({cost(i - 1, j) + 1, cost(i, j - 1) + 1, cost(i - 1, j - 1) + changed});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost(i, j) = std::min(cost(i, j), cost(i - 2, j - 2) + 1);
      }
    }
  }
  return table.back();
}

inline bool is_misspelling(std::string_view typed, std::string_view known) {
  return spelling_distance(typed, known) <= (known.size() + 2) / 3;
}

}  // namespace ackbridge::config
