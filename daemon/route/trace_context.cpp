#include "route/trace_context.h"

#include <strings.h>

#include <algorithm>

namespace ackbridge::route {
namespace {

const Field* find_without_case(std::span<const Field> headers, std::string_view name) {
  const auto found = std::ranges::find_if(headers, [&](const Field& header) {
    return header.name.size() == name.size() &&
           strncasecmp(header.name.data(), name.data(), name.size()) == 0;
  });
  return found == headers.end() ? nullptr : &*found;
}

}  // namespace

std::span<const Field> with_trace_context(std::span<const Field> headers, const Message& input,
                                          Arena& arena) {
  const Field* parent = find_without_case(input.headers, "traceparent");
  if (parent == nullptr || find_without_case(headers, "traceparent") != nullptr) return headers;
  const Field* state = find_without_case(input.headers, "tracestate");
  const bool adds_state = state != nullptr && find_without_case(headers, "tracestate") == nullptr;
  const std::span<Field> all = arena.make<Field>(headers.size() + (adds_state ? 2 : 1));
  *std::ranges::copy(headers, all.begin()).out = *parent;
  if (adds_state) all.back() = *state;
  return all;
}

}  // namespace ackbridge::route
