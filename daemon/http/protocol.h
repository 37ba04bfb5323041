#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "http/connection.h"
#include "http/service.h"

namespace ackbridge::http {

// Sees a request before its body is read, and returns a response to refuse it.
using Screen = std::function<std::optional<Response>(Request&)>;

// Tells a client to come back. `limit` is like "256 connections".
[[nodiscard]] Response overloaded(std::string_view limit);

// Answers requests until the connection ends. `body_bytes` counts what all of a server's requests hold.
void converse(Connection& connection, const Service& service, const Screen& screen,
              std::atomic<size_t>& body_bytes);

}  // namespace ackbridge::http
