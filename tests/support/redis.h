#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "support/files.h"
#include "support/process.h"

struct redisContext;

namespace ackbridge::test {

using Words = std::vector<std::string>;
using Pairs = std::vector<std::pair<std::string, std::string>>;

struct RedisReply {
  enum class Kind { nil, text, integer, array, error };

  Kind kind = Kind::nil;
  std::string text;  // Also of a status or an error.
  long long integer = 0;
  std::vector<RedisReply> items;

  const RedisReply& operator[](size_t index) const { return items.at(index); }
  // In a flat list of names and values, as XINFO gives.
  [[nodiscard]] const RedisReply& field(std::string_view name) const;
};

struct StreamEntry {
  std::string id;
  Pairs fields;

  // The first of that name.
  [[nodiscard]] std::optional<std::string> field(std::string_view name) const;
};

// Binary-safe. Connects when needed, also after the server has restarted. One thread at a time.
class RedisClient {
 public:
  explicit RedisClient(uint16_t port, std::string password = {});

  // Throws on an error reply.
  RedisReply call(const Words& command);
  // An error reply, or no connection, is of Kind::error.
  RedisReply try_call(const Words& command);
  // One round trip. Throws on an error reply.
  std::vector<RedisReply> pipeline(const std::vector<Words>& commands);

  // Returns the entry's id.
  std::string add(const std::string& stream, const Pairs& fields);
  // `from` is a start as XRANGE takes it. 0 is no bound on the count.
  std::vector<StreamEntry> entries(const std::string& stream, const std::string& from = "-",
                                   size_t count_max = 0);
  size_t length(const std::string& stream);
  size_t pending(const std::string& stream, const std::string& group);

 private:
  void connect();
  std::vector<RedisReply> exchange(const std::vector<Words>& commands);

  uint16_t port_;
  std::string password_;
  std::unique_ptr<redisContext, void (*)(redisContext*)> context_;
};

// A private server on loopback, running once constructed. It is `redis-server`, or the program that
// ACKBRIDGE_REDIS_SERVER names.
class RedisServer {
 public:
  // It saves nothing, unless `arguments` say so: {"--appendonly", "yes"}. {"--sentinel"} works too.
  explicit RedisServer(Words arguments = {});

  // On the same port and folder. Returns when it answers and has loaded its data.
  void start();
  void stop();
  void kill();
  void restart();

  [[nodiscard]] uint16_t port() const { return port_; }
  [[nodiscard]] std::string url() const;
  [[nodiscard]] const TempFolder& folder() const { return folder_; }
  [[nodiscard]] const Process& process() const { return *process_; }
  // It knows the password of `--requirepass`.
  RedisClient& client() { return client_; }
  RedisReply call(const Words& command) { return client_.call(command); }

 private:
  Words arguments_;
  TempFolder folder_;
  uint16_t port_;
  std::optional<Process> process_;
  RedisClient client_;
};

// Whether that program is Redis 6, which keeps no counts of a stream's entries.
bool is_redis_6();

}  // namespace ackbridge::test
