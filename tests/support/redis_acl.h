#pragma once

#include <sstream>

#include "support/redis.h"

namespace ackbridge::test {

// The rules in the manual's `ACL SETUSER`.
inline Words documented_rules() {
  const std::string page = read_file(source_path("docs/redis.md"));
  const size_t start = page.find("ACL SETUSER");
  std::istringstream words(page.substr(start, page.find("```", start) - start));
  Words rules;
  for (std::string word; words >> word;) {
    if (word.starts_with('+')) rules.push_back(word);
  }
  return rules;
}

}  // namespace ackbridge::test
