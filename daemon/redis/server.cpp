#include "redis/server.h"

namespace ackbridge::redis {

std::string Server::address() const {
  if (!settings_.socket_path.empty()) {
    return fmt::format("unix://{}?db={}", settings_.socket_path, settings_.database);
  }
  const std::string& host = settings_.host;
  return fmt::format("redis://{}:{}/{}", host.contains(':') ? "[" + host + "]" : host, settings_.port,
                     settings_.database);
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
