#include "fuzz/fuzz.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <ranges>

namespace ackbridge::fuzz {

void require(bool holds, std::source_location where) {
  if (holds) return;
  fmt::print(stderr, "{}:{}: this property does not hold\n", where.file_name(), where.line());
  std::abort();
}

Pieces::Pieces(std::string_view input) {
  for (const auto piece : std::views::split(input, std::string_view("~~")))
    pieces_.emplace_back(piece.begin(), piece.end());
}

std::string_view Pieces::next() {
  return taken_ < pieces_.size() ? std::string_view(pieces_[taken_++]) : std::string_view();
}

std::vector<Field> Pieces::fields() {
  std::vector<Field> found;
  while (taken_ < pieces_.size()) found.push_back({next(), next()});
  return found;
}

bool same_fields(std::span<const Field> left, std::span<const Field> right) {
  return std::ranges::equal(
      left, right, [](const Field& a, const Field& b) { return a.name == b.name && a.value == b.value; });
}

}  // namespace ackbridge::fuzz

// One program serves every target; FUZZ_TARGET names it.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace ackbridge::fuzz;
  static const auto target = [] {
    const std::map<std::string_view, void (*)(std::string_view)> targets{{"layouts", layouts},
                                                                         {"payload", payload},
                                                                         {"segments", segments},
                                                                         {"headers", headers},
                                                                         {"http", http_requests}};
    const char* name = std::getenv("FUZZ_TARGET");
    return targets.at(name != nullptr ? name : "");
  }();
  target({data, size});
  return 0;
}
