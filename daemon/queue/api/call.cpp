#include "queue/api/call.h"

#include <ctime>

#include "core/json_text.h"

namespace ackbridge::queue::api {

std::string json_string(std::string_view text) {
  std::string json;
  append_json_string(json, is_utf8(text) ? text : printable(text));
  return json;
}

std::string json_time(Timestamp time) {
  const std::time_t seconds = time / 1'000'000;
  std::tm utc{};
  gmtime_r(&seconds, &utc);
  return fmt::format(R"("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:06}Z")", utc.tm_year + 1900, utc.tm_mon + 1,
                     utc.tm_mday, utc.tm_hour, utc.tm_min, utc.tm_sec, time % 1'000'000);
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
