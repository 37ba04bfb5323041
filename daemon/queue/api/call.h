// What every route's handler takes and returns.
#pragma once

#include <array>
#include <atomic>
#include <string>
#include <string_view>

#include "http/message.h"
#include "queue/store/store.h"

namespace ackbridge::queue::api {

// What one listener has done and is doing.
struct Activity {
  const Clock::time_point started = Clock::now();
  std::atomic<uint64_t> requests = 0;
  std::atomic<uint64_t> pushed = 0;
  std::atomic<uint64_t> popped = 0;
  std::atomic<uint64_t> acked = 0;
  std::atomic<size_t> long_polls = 0;
  std::atomic<size_t> long_polls_max = SIZE_MAX;
};

struct Call {
  Store& store;
  Activity& activity;
  const http::Request& request;
  std::array<std::string_view, 3> names;  // The path's segments that stand for a `*` of the route.
};

// A `rejected` error becomes a 400, and any other a 500, or a 503 for a push.
using Reply = Result<http::Response>;

// `text` as a JSON string. Bytes that are not UTF-8 are spelled out.
[[nodiscard]] std::string json_string(std::string_view text);
// A JSON string such as "2026-03-01T10:00:00.123456Z".
[[nodiscard]] std::string json_time(Timestamp time);
void append_number(std::string& json, int64_t number);
// Ends a list whose elements were each followed by a comma.
void close_list(std::string& json);

}  // namespace ackbridge::queue::api
