// Values that are read out of a message: typed headers, and the path of a key. An input is a value, a
// body, and two steps of a path.
#include <ackbridge/scalars.hpp>

#include "core/json_text.h"
#include "fuzz/fuzz.h"
#include "route/selector.h"

namespace ackbridge::fuzz {
namespace {

template <class T>
void require_stable(std::string_view text) {
  T value{};
  if (!ab::detail::parse_scalar(text, value)) return;
  std::string written;
  T again{};
  require(ab::detail::append_scalar(written, value) && ab::detail::parse_scalar(written, again));
  if constexpr (std::floating_point<T>) {
    if (std::isnan(value)) return require(std::isnan(again));
  }
  require(again == value);
}

template <class... Types>
void require_stable_as_each(std::string_view text) {
  (require_stable<Types>(text), ...);
}

void require_found_as_a_string(std::string_view name, std::string_view value) {
  std::string body = "{";
  append_json_string(body, name);
  append_json_string(body += ':', value);
  Arena arena;
  require(route::select({.steps = {std::string(name)}}, {.body = body += '}'}, arena) == value);
}

}  // namespace

void headers(std::string_view input) {
  Pieces pieces(input);
  const std::string_view value = pieces.next();
  require_stable_as_each<bool, int8_t, uint8_t, int32_t, uint32_t, int64_t, uint64_t, float, double>(value);
  require(is_utf8(printable(value, 40)));
  require(!is_utf8(value) || is_utf8(ab::detail::excerpt(value)));

  const std::string_view body = pieces.next();
  Path path{.steps = {std::string(pieces.next())}};
  if (const auto step = pieces.next(); !step.empty()) path.steps.emplace_back(step);
  Arena arena;
  if (const auto found = route::select(path, {.body = body}, arena)) require(found->size() < body.size());
  if (is_utf8(value) && is_utf8(path.steps[0])) require_found_as_a_string(path.steps[0], value);
}

}  // namespace ackbridge::fuzz
