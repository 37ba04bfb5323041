#include "route/trace_context.h"

#include <algorithm>

#include "route/selector.h"

namespace ackbridge::route {

std::span<const Field> with_trace_context(std::span<const Field> headers, const Message& input,
                                          Arena& arena) {
  const Field* parent = find_header(input.headers, "traceparent");
  if (parent == nullptr || find_header(headers, "traceparent") != nullptr) return headers;
  const Field* state = find_header(input.headers, "tracestate");
  const bool adds_state = state != nullptr && find_header(headers, "tracestate") == nullptr;
  const std::span<Field> all = arena.make<Field>(headers.size() + (adds_state ? 2 : 1));
  *std::ranges::copy(headers, all.begin()).out = *parent;
  if (adds_state) all.back() = *state;
  return all;
}

}  // namespace ackbridge::route
