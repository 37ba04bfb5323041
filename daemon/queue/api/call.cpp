#include "queue/api/call.h"

#include <fmt/chrono.h>

#include "core/json_text.h"

namespace ackbridge::queue::api {

std::string json_string(std::string_view text) {
  std::string json;
  append_json_string(json, is_utf8(text) ? text : printable(text));
  return json;
}

std::string json_time(Timestamp time) {
  using std::chrono::microseconds;
  return fmt::format(R"("{:%FT%TZ}")", std::chrono::sys_time<microseconds>(microseconds(time)));
}

void append_number(std::string& json, int64_t number) {
  const fmt::format_int digits(number);
  json.append(digits.data(), digits.size());
}

void close_list(std::string& json) {
  if (json.back() == ',') json.pop_back();
  json += ']';
}

}  // namespace ackbridge::queue::api
