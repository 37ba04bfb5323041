#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ackbridge::config {

struct Redis {
  struct Address {
    std::string host;  // Or a socket's path, if the port is 0.
    uint16_t port = 0;
    auto operator<=>(const Address&) const = default;
  };

  struct Tls {
    std::string ca_file;  // Empty: the system's roots.
    std::string cert_file;
    std::string key_file;
    std::string server_name;  // Empty: the host that is dialled.
    bool verify = true;
  };

  enum class Topology { single, sentinel, cluster };

  std::string host;
  uint16_t port = 6379;
  std::string socket_path;  // In place of host and port.
  std::string user;
  std::string password;
  int database = 0;
  std::optional<Tls> tls;
  std::optional<int> min_replicas;  // Empty: one, once the server has shown one.

  Topology topology = Topology::single;
  std::vector<Address> nodes;  // The sentinels, or some of the cluster's nodes, in place of host and port.
  std::string master;
  std::string sentinel_user;
  std::string sentinel_password;
};

}  // namespace ackbridge::config
