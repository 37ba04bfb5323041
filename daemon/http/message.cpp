#include "http/message.h"

#include <strings.h>

#include "core/json_text.h"

namespace ackbridge::http {
namespace {

std::optional<std::string_view> find_header(const Pairs& headers, std::string_view name) {
  for (const auto& [key, value] : headers) {
    if (key.size() == name.size() && strncasecmp(key.c_str(), name.begin(), name.size()) == 0) return value;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string_view> Request::parameter(std::string_view name) const {
  for (const auto& [key, value] : query) {
    if (key == name) return value;
  }
  return std::nullopt;
}

std::optional<std::string_view> Request::header(std::string_view name) const {
  return find_header(headers, name);
}

std::optional<std::string_view> Response::header(std::string_view name) const {
  return find_header(headers, name);
}

Response error_response(int status, std::string_view message) {
  Response response{.status = status, .body = R"({"error":)"};
  append_json_string(response.body, printable(message, 1000));
  response.body += '}';
  return response;
}

}  // namespace ackbridge::http
