#include "redis/server.h"

#include "core/log.h"

namespace ackbridge::redis {

using Topology = config::Redis::Topology;

Server::Server(std::string name, config::Redis settings)
    : name_(std::move(name)),
      settings_(std::move(settings)),
      tls_(settings_.tls ? std::make_unique<Tls>(*settings_.tls) : nullptr),
      directory_(settings_, tls_.get()) {}

std::string Server::address() const {
  if (!settings_.socket_path.empty()) {
    return fmt::format("unix://{}?db={}", settings_.socket_path, settings_.database);
  }
  const char* scheme = tls_ ? "rediss" : "redis";
  if (settings_.topology == Topology::single) {
    return fmt::format("{}://{}/{}", scheme, to_text({settings_.host, settings_.port}), settings_.database);
  }
  std::string nodes;
  for (const Address& node : settings_.nodes) nodes += (nodes.empty() ? "" : ",") + to_text(node);
  if (is_cluster()) return fmt::format("{}+cluster://{}", scheme, nodes);
  return fmt::format("{}+sentinel://{}/{}/{}", scheme, nodes, settings_.master, settings_.database);
}

Result<std::unique_ptr<Connection>> Server::connect(std::string_view key) {
  if (settings_.topology == Topology::single) {
    return connect_to(settings_.socket_path.empty() ? Address{settings_.host, settings_.port}
                                                    : Address{settings_.socket_path});
  }
  std::unique_ptr<Connection> primary;
  std::unique_ptr<Connection> informant;
  bool was_named = false;
  const Status found = directory_.find(key, informant, [&](const Address& address) {
    was_named = true;
    return connect_to(address).transform([&](auto connection) { primary = std::move(connection); });
  });
  std::unique_lock lock(mutex_);
  if (found) {
    if (!is_cluster()) primary_ = primary->address();
    return primary;
  }
  // With every sentinel down there is no failover either.
  if (!was_named && primary_) {
    const Address last = *primary_;
    lock.unlock();
    if (auto connection = connect_to(last)) return connection;
  }
  return std::unexpected(found.error());
}

Result<std::unique_ptr<Connection>> Server::connect_to(const Address& address) {
  VALUE_OR_RETURN(
      connection,
      Connection::open(address, {settings_.user, settings_.password, settings_.database}, tls_.get()));
  Arena arena;
  VALUE_OR_RETURN(reply, connection->call(Command("INFO"), arena));
  const std::string_view info = reply.text();
  RETURN_IF_FAILED(check(info));
  RETURN_IF_FAILED(replicas_required(address, info));
  // The first changes with a restart, the second with a promotion.
  connection->incarnation =
      fmt::format("{}-{}", info_value(info, "run_id"), info_value(info, "master_replid"));
  return std::move(connection);
}

Status Server::check(std::string_view info) const {
  const std::string_view version = info_value(info, "redis_version");
  if (std::pair(to_number(version), to_number(version.substr(version.find('.') + 1))) < std::pair(6U, 2U)) {
    return fail(Fault::config, "the server is Redis {}, and 6.2 or later is needed", version);
  }
  if (info.contains("\nsentinel_masters:")) {
    return fail(Fault::config, "this is a sentinel; write `sentinel: {{master: NAME, nodes: [HOST:PORT]}}`");
  }
  if (info_value(info, "cluster_enabled") == "1" && !is_cluster()) {
    return fail(Fault::config,
                "this is a node of a cluster; write `cluster: {{nodes: [HOST:PORT]}}` in place of `url`");
  }
  return {};
}

void Server::consult_sentinels(std::unique_ptr<Connection>& sentinel) {
  if (settings_.topology != Topology::sentinel) return;
  // Without an answer, the primary stays what it was.
  std::ignore = directory_.find({}, sentinel, [&](const Address& address) -> Status {
    if (!is_replaced(address)) return {};
    RETURN_IF_FAILED(connect_to(address));
    const std::scoped_lock lock(mutex_);
    primary_ = address;
    return {};
  });
}

bool Server::is_replaced(const Address& address) {
  const std::scoped_lock lock(mutex_);
  return primary_ && *primary_ != address;
}

Result<int> Server::replicas_required(const Address& address, std::string_view info) {
  if (info_value(info, "role") != "master") {
    return fail(Fault::outage, "the server is a read-only replica of {}:{}", info_value(info, "master_host"),
                info_value(info, "master_port"));
  }
  if (settings_.min_replicas) return *settings_.min_replicas;
  const std::string_view history = info_value(info, "master_replid");
  const bool was_promoted = info_value(info, "second_repl_offset") != "-1";
  const std::scoped_lock lock(mutex_);
  if (info.contains(",state=online,") && std::exchange(replicated_[address], history) != history)
    log::info("broker `{}`: {} has a replica", name_, to_text(address));
  if (!was_promoted && !replicated_.contains(address)) return 0;
  const std::string& shown = replicated_[address];
  return shown.empty() || (was_promoted && shown != history) ? 0 : 1;
}

bool Server::expects_replica(const Address& address) {
  const std::scoped_lock lock(mutex_);
  return replicated_.contains(address);
}

std::string Server::known_epoch(const std::string& group_key) {
  const std::scoped_lock lock(mutex_);
  return epochs_[group_key];
}

void Server::remember_epoch(const std::string& group_key, std::string epoch) {
  const std::scoped_lock lock(mutex_);
  epochs_[group_key] = std::move(epoch);
}

}  // namespace ackbridge::redis
