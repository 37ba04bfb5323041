#pragma once

#include <span>

#include "core/message.h"

namespace ackbridge::route {

// An output's `headers`, with the W3C `traceparent` and `tracestate` of its input, unless the handler has
// set a `traceparent` itself.
[[nodiscard]] std::span<const Field> with_trace_context(std::span<const Field> headers, const Message& input,
                                                        Arena& arena);

}  // namespace ackbridge::route
