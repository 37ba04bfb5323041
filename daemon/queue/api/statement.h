// The management routes are one SQL statement each, from sql/, which writes the whole JSON reply.
#pragma once

#include <initializer_list>
#include <optional>

#include "queue/api/call.h"
#include "queue/api/input.h"

namespace ackbridge::queue::api {

using Parameter = std::optional<std::string_view>;
using Parameters = std::initializer_list<Parameter>;

// The statement's one value, or "" if it gave no row. Only a command may change anything.
Result<std::string> report(const Call& call, std::string_view statement, Parameters parameters = {});
Result<std::string> command(const Call& call, std::string_view statement, Parameters parameters);

// A 200 with `json`, or `otherwise` if that is empty.
Reply reply_with(Result<std::string> json, http::Response otherwise = {.status = 404});

// A 404 with {"success": false, "error": message}.
[[nodiscard]] http::Response not_found(std::string_view message);

// The `limit` and `offset` of a list.
struct Page {
  static Result<Page> read(const http::Request& request, int64_t default_limit);

  std::string limit;
  std::string offset;
};

}  // namespace ackbridge::queue::api
