#pragma once

#include <memory>
#include <span>
#include <string>

#include "redis/server.h"

namespace ackbridge::redis {

// The way to the primary that holds one key. It never sends again what may have run. One thread at a time.
class Link {
 public:
  enum class Kind {
    pinned,   // Stays with the process that it first reached, so a restart, failover or move is an error.
    roaming,  // Finds the primary anew between two requests.
  };

  Link(std::shared_ptr<Server> server, std::string key, Kind kind)
      : server_(std::move(server)), key_(std::move(key)), kind_(kind) {}

  Status connect();
  // Sends one command or one transaction, in `parts`, and returns its `count` replies, errors among them.
  // Follows a cluster's redirections.
  Result<std::span<const Reply>> request(std::span<const std::string_view> parts, size_t count, Arena& arena);
  // The same for any commands, but a redirection is a reply like any other.
  Result<std::span<const Reply>> exchange(std::string_view commands, size_t count, Arena& arena);
  Result<Reply> ask(const Command& command, Arena& arena);
  // These fail if the reply is an error.
  Result<Reply> call(const Command& command, Arena& arena);
  Status call(const Command& command);

  // Of the server that took the last request. Fails if it is no longer a primary.
  Result<int> replicas_required();
  // Waits until that many hold all that this link has written.
  Status confirm();

  // For a request whose reply is awaited elsewhere. Only after connect().
  Connection& connection() { return *home_; }
  // Says which broker and key an error is about.
  [[nodiscard]] std::unexpected<Error> explain(const Error& error, std::string_view key = {}) const;
  [[nodiscard]] std::unexpected<Error> explain(Reply error, std::string_view key = {}) const;

 private:
  // These go to `used_`, which they drop if it fails.
  Result<std::span<const Reply>> converse(std::span<const std::string_view> parts, size_t count,
                                          Arena& arena);
  Result<Reply> call_used(const Command& command, Arena& arena);
  Status follow(Reply redirection);

  std::shared_ptr<Server> server_;
  std::string key_;
  Kind kind_;
  bool has_connected_ = false;
  std::unique_ptr<Connection> home_;
  std::unique_ptr<Connection> importer_;  // The node that the key's slot is moving to.
  std::unique_ptr<Connection>* used_ = &home_;
};

// Whether a cluster refused the command, unrun, because its slot is elsewhere or on its way.
bool is_redirection(Reply reply);

}  // namespace ackbridge::redis
