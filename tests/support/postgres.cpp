#include "support/postgres.h"

#include <fmt/format.h>
#include <libpq-fe.h>
#include <poll.h>

#include <random>
#include <stdexcept>

#include "support/ports.h"

namespace ackbridge::test {
namespace {

// Between queries, a readable socket means that the server has said goodbye.
bool is_broken(const PGconn* connection) {
  pollfd socket{.fd = PQsocket(connection), .events = POLLIN | POLLRDHUP};
  poll(&socket, 1, 0);
  return PQstatus(connection) != CONNECTION_OK || (socket.revents & (POLLRDHUP | POLLERR)) != 0;
}

std::string random_password() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}", random(), random(), random());
}

}  // namespace

Sql::Sql(std::string url) : url_(std::move(url)), connection_(nullptr, PQfinish) {}

std::vector<Sql::Row> Sql::rows(const std::string& query, const std::vector<std::string>& values) {
  if (!connection_ || is_broken(connection_.get())) {
    connection_.reset(PQconnectdb(url_.c_str()));
    PQsetNoticeProcessor(connection_.get(), [](void*, const char*) {}, nullptr);
  }
  PGconn* connection = connection_.get();
  std::vector<const char*> texts;
  texts.reserve(values.size());
  for (const auto& value : values) texts.push_back(value.c_str());
  const std::unique_ptr<PGresult, void (*)(PGresult*)> result(
      values.empty() ? PQexec(connection, query.c_str())
                     : PQexecParams(connection, query.c_str(), static_cast<int>(texts.size()), nullptr,
                                    texts.data(), nullptr, nullptr, 0),
      PQclear);
  const auto status = PQresultStatus(result.get());
  if (status != PGRES_TUPLES_OK && status != PGRES_COMMAND_OK) {
    throw std::runtime_error(fmt::format("{}in: {}", PQerrorMessage(connection), query));
  }
  std::vector<Row> found(PQntuples(result.get()));
  for (int row = 0; row < std::ssize(found); ++row) {
    for (int column = 0; column < PQnfields(result.get()); ++column) {
      found[row].emplace_back(PQgetvalue(result.get(), row, column));
    }
  }
  return found;
}

std::string Sql::text(const std::string& query, const std::vector<std::string>& values) {
  return rows(query, values).at(0).at(0);
}

long long Sql::number(const std::string& query, const std::vector<std::string>& values) {
  return std::stoll(text(query, values));
}

PostgresServer::PostgresServer(Durability durability, std::vector<std::string> settings)
    : settings_(std::move(settings)), port_(free_port()), password_(random_password()) {
  // The operating system keeps what was written, so crash() loses no commit even without fsync.
  if (durability == Durability::none) {
    settings_.insert(settings_.begin(), {"fsync=off", "full_page_writes=off", "max_connections=300"});
  }
  start();
}

PostgresServer& PostgresServer::shared() {
  static PostgresServer server;
  return server;
}

void PostgresServer::start() {
  Command command{.arguments = {source_path("scripts/postgres.sh"), folder_.path(), std::to_string(port_)},
                  .environment = {"PGPASSWORD=" + password_},
                  .end_signal = SIGQUIT};
  for (const auto& setting : settings_) command.arguments.push_back("--" + setting);
  process_.emplace(command);
  if (!eventually([&] { return !process_->running() || PQping(url().c_str()) == PQPING_OK; }) ||
      !process_->running()) {
    throw std::runtime_error("PostgreSQL did not start:\n" + process_->output() + process_->errors());
  }
}

void PostgresServer::crash() { process_->stop(SIGQUIT); }

std::string PostgresServer::create_database() {
  auto name = fmt::format("test{}", ++databases_);
  Sql(url()).rows("CREATE DATABASE " + name);
  return name;
}

void PostgresServer::drop_databases() const {
  Sql sql(url());
  for (const auto& row : sql.rows("SELECT datname FROM pg_database WHERE datname LIKE 'test%'")) {
    sql.rows("DROP DATABASE " + row[0] + " WITH (FORCE)");
  }
}

std::string PostgresServer::url(const std::string& database, uint16_t port) const {
  return fmt::format("postgresql://postgres:{}@127.0.0.1:{}/{}", password_, port != 0 ? port : port_,
                     database);
}

}  // namespace ackbridge::test
