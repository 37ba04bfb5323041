// Which kind a broker is, and the keys of the built-in queue.
#include <fmt/format.h>

#include <algorithm>

#include "config/sections.h"
#include "config/url.h"

namespace ackbridge::config {
namespace {

Keys queue_keys() {
  return {{.name = "serve",
           .type = Type::section,
           .meaning = "Serves the queue's HTTP API.",
           .keys = listener_keys()}};
}

void refuse(const Value& broker, const Keys& keys, std::string_view scope, Diagnostics& diagnostics) {
  for (const Key& key : keys) refuse_keys(broker, {key.name}, scope, diagnostics);
}

Queue read_queue(const Value& broker, std::string& server, Diagnostics& diagnostics) {
  const Value& url = broker["url"];
  if (auto parts = split_url(url.text)) {
    parts->emplace("port", "5432");
    parts->emplace("dbname", (*parts)["user"]);
    server = "postgresql";
    for (const char* part : {"service", "host", "hostaddr", "port", "dbname"}) server += " " + (*parts)[part];
  } else {
    diagnostics.push_back(
        {url.place,
         fmt::format("{} is not a PostgreSQL URL, or has a parameter that libpq does not know", url.label),
         fmt::format("write `postgresql://USER:PASSWORD@HOST[:PORT]/DATABASE`; {}", url_escape_help)});
  }
  const std::string scheme = scheme_of(url.text);
  return {scheme + url.text.substr(scheme.size()), read_listener(broker["serve"], diagnostics)};
}

}  // namespace

Keys broker_keys() {
  Keys keys = {
      {.name = "url",
       .type = Type::url,
       .meaning =
           "Where the broker is: `redis://`, `rediss://` or `unix://` for Redis, `postgresql://` for the "
           "built-in queue, `http://` or `https://` for a remote queue."}};
  for (const Keys& of_kind : {redis_keys(), queue_keys(), remote_keys()})
    keys.insert(keys.end(), of_kind.begin(), of_kind.end());
  return keys;
}

KnownBroker read_broker(const Value& broker, Config& config, Diagnostics& diagnostics) {
  KnownBroker known{.name = broker.name, .server = broker.name};
  const Value& url = broker["url"];
  const bool has_nodes = std::ranges::any_of(broker.children, [](const Value& key) {
    return (key.name == "sentinel" || key.name == "cluster") && key.written();
  });
  if (!has_nodes && broker.usable() && !url.written()) {
    diagnostics.push_back(
        {broker.key_place, fmt::format("{} has no `url`", broker.label),
         "add `url: redis://localhost:6379`; Redis may have `sentinel` or `cluster` in its place"});
  }
  if (!has_nodes && !url.usable()) return known;

  const std::string scheme = scheme_of(url.text);
  const bool is_remote = !has_nodes && (scheme == "http" || scheme == "https");
  if (!is_remote) refuse(broker, remote_keys(), "a remote queue", diagnostics);
  if (has_nodes || scheme == "redis" || scheme == "rediss" || scheme == "unix") {
    refuse(broker, queue_keys(), "a PostgreSQL broker", diagnostics);
    const Redis redis = read_redis(broker, diagnostics);
    known.has_streams = true;
    known.server = server_of(redis);
    // An empty `tls` holds no value, and yet turns it on.
    config.brokers.push_back({broker.name, redis, broker.fingerprint() + (redis.tls ? " tls" : "")});
  } else if (scheme == "postgresql" || scheme == "postgres") {
    refuse(broker, redis_keys(), "a Redis broker", diagnostics);
    known.has_streams = false;
    const Queue queue = read_queue(broker, known.server, diagnostics);
    config.brokers.push_back(
        {broker.name, queue, broker.fingerprint() + watch_public_key(queue.serve, config.files)});
  } else if (is_remote) {
    refuse(broker, redis_keys(), "a Redis broker", diagnostics);
    refuse(broker, queue_keys(), "a PostgreSQL broker", diagnostics);
    const Remote remote = read_remote(broker, diagnostics);
    known.has_streams = false;
    known.server = remote.url;
    config.brokers.push_back({broker.name, remote, broker.fingerprint()});
  } else {
    diagnostics.push_back({url.place, fmt::format("{} names no known kind of broker", url.label),
                           "begin it with `redis://`, `unix://`, `postgresql://` or `https://`"});
  }
  return known;
}

}  // namespace ackbridge::config
