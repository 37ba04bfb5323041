#pragma once

#include <stdexcept>
#include <string>

#include "support/ports.h"
#include "support/redis.h"

namespace ackbridge::test {

// A private authority, `ca`, and what it has signed: `server`, for `localhost` alone, and `client`.
class Certificates {
 public:
  Certificates() {
    issue("ca", {});
    for (const char* name : {"server", "client"}) {
      issue(name, {"-CA", "ca.crt", "-CAkey", "ca.key", "-addext", "subjectAltName=DNS:localhost"});
    }
  }

  // `ca.crt`, `client.key` and so on.
  [[nodiscard]] std::string path(std::string_view name) const { return folder_.path(name); }

  // For a RedisServer that speaks TLS on `port`, beside its plain one.
  [[nodiscard]] Words server_arguments(uint16_t port) const {
    return {
        "--tls-port",       std::to_string(port), "--tls-cert-file", path("server.crt"),   "--tls-key-file",
        path("server.key"), "--tls-ca-cert-file", path("ca.crt"),    "--tls-auth-clients", "no"};
  }

 private:
  void issue(const std::string& name, const Words& more) const {
    Words arguments{"openssl", "req",         "-x509",   "-newkey",     "ed25519", "-nodes",
                    "-subj",   "/CN=" + name, "-keyout", name + ".key", "-out",    name + ".crt"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    const Finished finished = run({.arguments = arguments, .folder = folder_.path()});
    if (finished.status != 0) throw std::runtime_error(finished.errors);
  }

  TempFolder folder_;
};

}  // namespace ackbridge::test
