#pragma once

#include <functional>
#include <optional>

#include "http/connection.h"
#include "http/service.h"

namespace ackbridge::http {

// Sees a request before its body is read, and returns a response to refuse it.
using Screen = std::function<std::optional<Response>(Request&)>;

// Answers requests until the connection ends.
void converse(Connection& connection, const Service& service, const Screen& screen);

}  // namespace ackbridge::http
