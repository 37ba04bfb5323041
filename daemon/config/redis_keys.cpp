#include <fmt/format.h>

#include <algorithm>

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
  if (scheme == "rediss") redis.tls = Redis::Tls{};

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

std::vector<Redis::Address> read_nodes(const Value& nodes, Diagnostics& diagnostics) {
  if (nodes.usable() && nodes.children.empty()) {
    diagnostics.push_back(
        {nodes.place, fmt::format("{} is empty", nodes.label), "list at least one `HOST:PORT`"});
  }
  std::vector<Redis::Address> addresses;
  for (const Value& node : nodes.children) {
    if (!node.usable()) continue;
    if (const auto address = parse_address(node.text); address && !node.text.contains(',')) {
      addresses.push_back({address->host, address->port});
    } else {
      // Not quoted: it may be a URL with a password.
      diagnostics.push_back(
          {node.place, fmt::format("{} must each be `HOST:PORT`", nodes.label),
           R"(write `["10.0.0.1:26379", "[::1]:26379"]`; credentials have keys of their own)"});
    }
  }
  return addresses;
}

void read_topology(const Value& broker, Redis& redis, Diagnostics& diagnostics) {
  const Value* chosen = nullptr;
  for (const char* name : {"url", "sentinel", "cluster"}) {
    const Value& way = broker[name];
    if (!way.given) continue;
    if (chosen == nullptr) {
      chosen = &way;
      continue;
    }
    diagnostics.push_back({way.key_place,
                           fmt::format("{} has both `{}` and `{}`", broker.label, chosen->name, name),
                           "keep one; `user`, `password` and `tls` go beside `sentinel` or `cluster`"});
  }
  if (chosen == nullptr || !chosen->usable()) return;
  const Value& way = *chosen;
  if (way.name == "url") return read_url(way, redis, diagnostics);

  redis.nodes = read_nodes(way["nodes"], diagnostics);
  redis.topology = way.name == "cluster" ? Redis::Topology::cluster : Redis::Topology::sentinel;
  if (way.name == "cluster") return;
  redis.master = way["master"].text;
  redis.database = static_cast<int>(way["database"].number);
  redis.sentinel_user = way["user"].text;
  redis.sentinel_password = way["password"].text;
}

void read_client_tls(const Value& tls, Redis& redis, Diagnostics& diagnostics) {
  if (!tls.usable()) return;
  if (redis.topology == Redis::Topology::single && !redis.tls) {
    return diagnostics.push_back({tls.key_place, fmt::format("{} needs a URL that asks for TLS", tls.label),
                                  "begin the URL with `rediss://`, or remove `tls`"});
  }
  if (tls["cert_file"].given != tls["key_file"].given) {
    diagnostics.push_back({tls.key_place,
                           fmt::format("{} has only one of `cert_file` and `key_file`", tls.label),
                           "a client certificate needs both; they may name the same file"});
  }
  redis.tls = {read_pem_path(tls["ca_file"], diagnostics), read_pem_path(tls["cert_file"], diagnostics),
               read_pem_path(tls["key_file"], diagnostics), tls["server_name"].text,
               tls["verify"].number != 0};
}

Keys sentinel_keys() {
  return {
      {.name = "master", .meaning = "The name under which the sentinels know the primary.", .required = true},
      {.name = "nodes", .type = Type::names, .meaning = "The sentinels, as `HOST:PORT`.", .required = true},
      {.name = "user", .meaning = "The ACL user on the sentinels."},
      {.name = "password", .type = Type::secret, .meaning = "The password of the sentinels."},
      {.name = "database",
       .type = Type::integer,
       .meaning = "The database number on the primary.",
       .fallback = "0",
       .max = INT32_MAX},
  };
}

Keys client_tls_keys() {
  return {
      {.name = "ca_file",
       .meaning = "The PEM authorities to trust.",
       .derived_fallback = "the system's roots"},
      {.name = "cert_file", .meaning = "A PEM client certificate, followed by its chain."},
      {.name = "key_file", .meaning = "Its PEM private key, without a passphrase."},
      {.name = "server_name",
       .meaning = "The name that the server's certificate must have.",
       .derived_fallback = "the host that is dialled"},
      {.name = "verify",
       .type = Type::boolean,
       .meaning = "`false` accepts any certificate, and so any impostor.",
       .fallback = "true"},
  };
}

}  // namespace

Keys redis_keys() {
  return {
      {.name = "sentinel",
       .type = Type::section,
       .meaning = "Finds a Redis primary through Sentinel, in place of `url`.",
       .keys = sentinel_keys()},
      {.name = "cluster",
       .type = Type::section,
       .meaning = "A Redis Cluster, in place of `url`.",
       .keys = {{.name = "nodes",
                 .type = Type::names,
                 .meaning = "Some of its nodes, as `HOST:PORT`. The others are found.",
                 .required = true}}},
      {.name = "user", .meaning = "The ACL user, in place of the one in the URL."},
      {.name = "password",
       .type = Type::secret,
       .meaning = "The password, in place of the one in the URL. Nothing in it needs escaping."},
      {.name = "tls",
       .type = Type::section,
       .meaning = "The details of TLS. Beside `sentinel` or `cluster` it also turns TLS on, even as `{}`.",
       .keys = client_tls_keys()},
      {.name = "min_replicas",
       .type = Type::integer,
       .meaning =
           "The replicas that must confirm outputs from another broker before their inputs are acknowledged.",
       .derived_fallback = "1 once the server has shown a replica, else 0",
       .max = 100},
  };
}

Redis read_redis(const Value& broker, Diagnostics& diagnostics) {
  Redis redis;
  read_topology(broker, redis, diagnostics);
  read_client_tls(broker["tls"], redis, diagnostics);
  if (broker["user"].given) redis.user = broker["user"].text;
  if (broker["password"].given) redis.password = broker["password"].text;
  if (broker["min_replicas"].usable()) redis.min_replicas = static_cast<int>(broker["min_replicas"].number);
  return redis;
}

std::string server_of(const Redis& redis) {
  const auto [host, port] =
      redis.nodes.empty() ? Redis::Address{redis.host, redis.port} : std::ranges::min(redis.nodes);
  return fmt::format("redis {}{}:{}/{}/{}", redis.socket_path, host, port, redis.master, redis.database);
}

}  // namespace ackbridge::config
