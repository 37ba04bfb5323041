#include "queue/api/statement.h"

#include "queue/payload/names.h"

namespace ackbridge::queue::api {
namespace {

constexpr int64_t page_size_max = 10'000;

// A text parameter would be cut at a NUL, and so name something else.
Status check(Parameters parameters) {
  for (const Parameter& parameter : parameters)
    RETURN_IF_FAILED(check_id("the value", parameter.value_or("")));
  return {};
}

}  // namespace

Result<std::string> report(const Call& call, std::string_view statement, Parameters parameters) {
  RETURN_IF_FAILED(check(parameters));
  return call.store.report(statement, parameters);
}

Result<std::string> command(const Call& call, std::string_view statement, Parameters parameters) {
  RETURN_IF_FAILED(check(parameters));
  return call.store.command(statement, parameters);
}

Reply reply_with(Result<std::string> json, http::Response otherwise) {
  RETURN_IF_FAILED(json);
  if (json->empty()) return otherwise;
  return http::Response{.body = std::move(*json)};
}

http::Response not_found(std::string_view message) {
  return {.status = 404, .body = fmt::format(R"({{"success":false,"error":{}}})", json_string(message))};
}

Result<Page> Page::read(const http::Request& request, int64_t default_limit) {
  Query query(request);
  const int64_t size = query.count("limit", default_limit);
  const int64_t start = query.count("offset", 0);
  RETURN_IF_FAILED(query.status());
  if (size > page_size_max) return fail(Fault::rejected, "`limit` is at most {}", page_size_max);
  return Page{std::to_string(size), std::to_string(start)};
}

}  // namespace ackbridge::queue::api
