// One connection to PostgreSQL. The only file that knows libpqxx.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "core/result.h"
#include "queue/store/wire.h"

namespace ackbridge::queue {

// A database's URL, taken apart.
struct Endpoint {
  std::string address;   // Without credentials.
  std::string settings;  // For libpq, with our defaults. Empty if the URL is malformed.
};

Endpoint parse_endpoint(const std::string& url);

// The bytes of a bytea column.
std::string decode_bytea(std::string_view text);

// One thread at a time, but for cut().
class Connection {
 public:
  static Result<std::unique_ptr<Connection>> open(const Endpoint& endpoint);
  ~Connection();
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  // One transaction in one round trip. Without arguments, `statement` may be several.
  Result<Rows> execute(const std::string& statement, std::span<const Argument> arguments = {});
  // Ends a transaction that a statement began. Leaves error_code() as it is, unless it fails too.
  Status roll_back();
  // Between transactions. Once the server has moved many bytes for it, makes later such calls cheaper.
  void adapt_to_bulk();
  // The SQLSTATE of the last failure, if the server gave one.
  [[nodiscard]] const std::string& error_code() const { return error_code_; }

  [[nodiscard]] bool is_open() const;
  // Whether the server has said nothing since the last reply. An idle one speaks only to say goodbye.
  [[nodiscard]] bool is_quiet() const;
  // Makes the call in progress fail.
  void cut() const;

 private:
  struct Link;
  explicit Connection(std::unique_ptr<Link> link);

  std::unique_ptr<Link> link_;
  int socket_;  // A duplicate, so that cut() cannot hit a number that libpq has closed and another reused.
  std::string error_code_;
  size_t last_bytes_ = 0;  // Of the last statement's arguments and rows.
  bool is_adapted_ = false;
};

}  // namespace ackbridge::queue
