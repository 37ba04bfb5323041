#include "queue/store/database.h"

#include "queue/store/pause.h"
#include "queue/store/schema.h"
#include "queue_statements.h"

namespace ackbridge::queue {
namespace {

constexpr Millis report_limit{25'000};  // Longer than begin_report.sql allows.
constexpr int tries_max = 5;

bool may_succeed_again(std::string_view code) { return code == "40P01" || code == "40001"; }

// The schema was dropped, or the address now leads to a standby or an empty server.
bool needs_preparing(std::string_view code) {
  return code == "3F000" || code == "42883" || code == "42P01" || code == "25006" || code == "0A000";
}

}  // namespace

Database::Database(const std::string& url, size_t connections_max)
    : endpoint_(parse_endpoint(url)),
      connections_max_(connections_max),
      watchdog_([this](const std::stop_token& stop) { cut_overdue(stop); }) {}

// libpqxx has no deadlines, so a thread cuts the connection of a call that is late.
template <class Work>
auto Database::within(Millis limit, const Connection& connection, const Work& work) -> decltype(work()) {
  std::unique_lock lock(mutex_);
  const auto watched = watched_.insert(watched_.end(), {&connection, Clock::now() + limit});
  if (closed_) connection.cut();
  lock.unlock();
  auto result = work();
  lock.lock();
  if (watched->was_cut && !result) {
    result = fail(Fault::outage, "PostgreSQL has not answered for {} s", limit.count() / 1000);
  }
  watched_.erase(watched);
  return result;
}

void Database::cut_overdue(const std::stop_token& stop) {
  while (pause(stop, Millis(500))) {
    const std::lock_guard lock(mutex_);
    for (Watched& watched : watched_) {
      if (watched.was_cut || Clock::now() < watched.deadline) continue;
      watched.was_cut = true;
      watched.connection->cut();
    }
  }
}

Result<std::unique_ptr<Connection>> Database::connect() {
  VALUE_OR_RETURN(connection, Connection::open(endpoint_));
  RETURN_IF_FAILED(within(short_call, *connection, [&] { return prepare(*connection); }));
  was_reached_ = true;
  return std::move(connection);
}

Result<std::unique_ptr<Connection>> Database::acquire(Clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  if (!released_.wait_until(lock, deadline, [&] { return in_use_ < connections_max_; })) {
    return fail(Fault::outage, "all {} connections to PostgreSQL are waiting for it", connections_max_);
  }
  ++in_use_;
  while (!idle_.empty()) {
    auto connection = std::move(idle_.back());
    idle_.pop_back();
    if (connection->is_quiet()) return connection;
  }
  lock.unlock();
  auto connection = connect();
  if (!connection) release(nullptr);
  return connection;
}

// Without a connection: it has failed, and the idle ones would only fail in turn.
void Database::release(std::unique_ptr<Connection> connection) {
  const std::lock_guard lock(mutex_);
  if (connection) {
    idle_.push_back(std::move(connection));
  } else {
    idle_.clear();
  }
  --in_use_;
  released_.notify_one();
}

template <class Work>
Result<Rows> Database::with_connection(Millis limit, const Work& work) {
  VALUE_OR_RETURN(connection, acquire(Clock::now() + std::min(limit, short_call)));
  auto rows = within(limit, *connection, [&] { return work(*connection); });
  const std::string& code = connection->error_code();
  if (!rows && (code.empty() || needs_preparing(code))) connection.reset();
  release(std::move(connection));
  return rows;
}

Result<Rows> Database::execute(const std::string& statement, std::span<const Argument> arguments,
                               Millis limit) {
  return with_connection(limit, [&](Connection& connection) {
    for (int tries = 1;; ++tries) {
      auto rows = connection.execute(statement, arguments);
      if (rows) connection.adapt_to_bulk();
      if (rows || tries == tries_max || !may_succeed_again(connection.error_code())) return rows;
    }
  });
}

Result<Rows> Database::report(const std::string& query, std::span<const Argument> arguments) {
  return with_connection(report_limit, [&](Connection& connection) -> Result<Rows> {
    RETURN_IF_FAILED(connection.execute(std::string(sql::statements::begin_report)));
    auto rows = connection.execute(query, arguments);
    RETURN_IF_FAILED(connection.roll_back());
    return rows;
  });
}

void Database::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  for (const Watched& watched : watched_) watched.connection->cut();
}

Result<Rows> Database::call(std::string_view function, std::initializer_list<Argument> arguments,
                            Millis limit) {
  std::string statement = fmt::format("SELECT * FROM ackbridge.{}(", function);
  for (size_t number = 1; number <= arguments.size(); ++number) {
    fmt::format_to(std::back_inserter(statement), "{}${}", number == 1 ? "" : ",", number);
  }
  return execute(statement + ')', arguments, limit);
}

Result<std::vector<Finding>> Database::inspect() {
  VALUE_OR_RETURN(connection, Connection::open(endpoint_));
  return within(short_call, *connection, [&] { return inspect_server(*connection); });
}

}  // namespace ackbridge::queue
