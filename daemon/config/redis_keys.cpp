#include <fmt/format.h>

#include "config/scalars.h"
#include "config/sections.h"
#include "config/url.h"

namespace ackbridge::config {
namespace {

// Removes the query parameter `db`, which split_url() does not know, and returns its value.
std::string take_db_parameter(std::string& url) {
  const size_t at = std::min(url.rfind("?db="), url.rfind("&db="));
  if (at == std::string::npos || url.find('@', at) != std::string::npos) return {};
  const size_t end = std::min(url.find('&', at + 1), url.size());
  std::string database = url.substr(at + 4, end - at - 4);
  url.erase(end == url.size() ? at : at + 1, end - at);
  return database;
}

void read_url(const Value& value, Redis& redis, Diagnostics& diagnostics) {
  const auto report = [&](std::string_view problem, std::string_view help) {
    diagnostics.push_back({value.place, fmt::format("{} {}", value.label, problem), std::string(help)});
  };
  const std::string scheme = scheme_of(value.text);
  if (scheme == "rediss")
    return report("asks for TLS, which is not supported", "use `redis://` or `unix://`");

  std::string url = value.text;
  std::string database = take_db_parameter(url);
  auto parts = split_url(url);
  if (!parts) {
    return report("is not a Redis URL",
                  fmt::format("write `redis://[USER:PASSWORD@]HOST[:PORT][/DB]`; {}", url_escape_help));
  }
  const auto take = [&](const std::string& name) {
    auto part = parts->extract(name);
    return part ? std::move(part.mapped()) : "";
  };
  redis.user = take("user");
  redis.password = take("password");
  const std::string host = take("host");
  const std::string port = take("port");
  const std::string path = take("dbname");
  if (!parts->empty()) {
    report(fmt::format("has the unknown parameter `{}`", parts->begin()->first), "remove it");
  }

  if (scheme == "unix") {
    redis.socket_path = "/" + path;
    if (!host.empty() || !port.empty() || path.empty()) {
      report("needs the socket's absolute path", "write three slashes, as in `unix:///run/redis.sock?db=0`");
    }
  } else {
    redis.host = host;
    if (host.empty() || host.contains(','))
      return report("must name one host", "write `redis://localhost:6379`");
    const int64_t number = port.empty() ? redis.port : parse_integer(port).value_or(0);
    if (number < 1 || number > UINT16_MAX) report("has a bad port", "use a number from 1 to 65535");
    redis.port = static_cast<uint16_t>(number);
    if (database.empty()) database = path;
  }

  const int64_t number = database.empty() ? 0 : parse_integer(database).value_or(-1);
  if (number < 0 || number > INT32_MAX)
    report("has a bad database", "end it in a number, as in `/0`, or in none");
  redis.database = static_cast<int>(number);
}

}  // namespace

Keys redis_keys() {
  return {
      {.name = "user", .meaning = "The ACL user, in place of the one in the URL."},
      {.name = "password",
       .type = Type::secret,
       .meaning = "The password, in place of the one in the URL. Nothing in it needs escaping."},
  };
}

Redis read_redis(const Value& broker, Diagnostics& diagnostics) {
  Redis redis;
  read_url(broker["url"], redis, diagnostics);
  if (broker["user"].given) redis.user = broker["user"].text;
  if (broker["password"].given) redis.password = broker["password"].text;
  return redis;
}

std::string server_of(const Redis& redis) {
  return fmt::format("redis {}{}:{}/{}", redis.socket_path, redis.host, redis.port, redis.database);
}

}  // namespace ackbridge::config
