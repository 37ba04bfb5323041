#pragma once

#include <memory>
#include <span>
#include <string>

#include "redis/server.h"

namespace ackbridge::redis {

// The way to the server that holds one key. It never sends again what may have run. One thread at a time.
class Link {
 public:
  enum class Kind {
    pinned,   // Stays with the process that it first reached, so a restart or failover is an error.
    roaming,  // Connects anew if the connection has ended between two requests.
  };

  Link(std::shared_ptr<Server> server, std::string key, Kind kind)
      : server_(std::move(server)), key_(std::move(key)), kind_(kind) {}

  Status connect();
  // Sends `parts`, which hold `count` commands, and returns a reply for each, errors among them.
  Result<std::span<const Reply>> exchange(std::span<const std::string_view> parts, size_t count,
                                          Arena& arena);
  Result<Reply> ask(const Command& command, Arena& arena);
  // These fail if the reply is an error.
  Result<Reply> call(const Command& command, Arena& arena);
  Status call(const Command& command);

  // For a request whose reply is awaited elsewhere. Only after connect().
  Connection& connection() { return *connection_; }
  // Says which broker and key an error is about.
  [[nodiscard]] std::unexpected<Error> explain(const Error& error, std::string_view key = {}) const;
  [[nodiscard]] std::unexpected<Error> explain(Reply error, std::string_view key = {}) const;

 private:
  std::shared_ptr<Server> server_;
  std::string key_;
  Kind kind_;
  std::unique_ptr<Connection> connection_;
  bool has_connected_ = false;
};

}  // namespace ackbridge::redis
