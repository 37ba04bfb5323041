#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/files.h"
#include "support/process.h"

struct pg_conn;

namespace ackbridge::test {

// One connection, made when needed, also after the server has restarted. One thread at a time.
class Sql {
 public:
  using Row = std::vector<std::string>;  // As text; NULL is empty.

  explicit Sql(std::string url);

  // `values` are $1, $2 and so on. Without any, `query` may be several statements. Throws on an error.
  std::vector<Row> rows(const std::string& query, const std::vector<std::string>& values = {});
  // The first column of the first row.
  std::string text(const std::string& query, const std::vector<std::string>& values = {});
  long long number(const std::string& query, const std::vector<std::string>& values = {});

 private:
  std::string url_;
  std::unique_ptr<pg_conn, void (*)(pg_conn*)> connection_;
};

// A private server on loopback, running once constructed. That takes a second or two, so tests use
// shared() unless they stop it. Every role needs a password.
class PostgresServer {
 public:
  enum class Durability { none, standard };

  // `settings` are name=value.
  explicit PostgresServer(Durability durability = Durability::none, std::vector<std::string> settings = {});
  static PostgresServer& shared();

  // On the same port and data. Returns when it takes connections.
  void start();
  // Ends it without a checkpoint, so that start() has to recover from the log.
  void crash();

  // Makes an empty database, and returns its name. Any thread.
  std::string create_database();
  // Drops all that create_database() made.
  void drop_databases() const;
  // As the superuser `postgres`. `port` is that of a proxy, if not 0.
  [[nodiscard]] std::string url(const std::string& database = "postgres", uint16_t port = 0) const;
  // The URL of a new, empty database.
  std::string fresh_url() { return url(create_database()); }

  [[nodiscard]] uint16_t port() const { return port_; }
  [[nodiscard]] const std::string& password() const { return password_; }
  [[nodiscard]] const Process& process() const { return *process_; }

 private:
  std::vector<std::string> settings_;
  TempFolder folder_;
  uint16_t port_;
  std::string password_;
  std::atomic<int> databases_ = 0;
  std::optional<Process> process_;
};

}  // namespace ackbridge::test
