#include "queue/store/connection.h"

#include <fcntl.h>
#include <libpq-fe.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <map>
#include <pqxx/pqxx>

#include "core/json_text.h"
#include "queue_statements.h"

namespace ackbridge::queue {
namespace {

constexpr size_t bulk_bytes = size_t{128} << 10;

// libpq's messages run over several lines, of which the first has the cause.
std::string first_line(std::string_view message) {
  if (message.starts_with("ERROR:  ")) message.remove_prefix(8);
  return printable(message.substr(0, message.find('\n')), 400);
}

Fault fault_of(std::string_view code) {
  if (code == "AB001") return Fault::fenced;
  if (code == "AB002" || code.starts_with("22")) return Fault::rejected;  // A data exception.
  if (code == "AB004" || code == "42501") return Fault::config;           // A missing privilege.
  return Fault::outage;
}

Rows to_rows(pqxx::result result) {
  const auto kept = std::make_shared<const pqxx::result>(std::move(result));
  Rows rows{static_cast<size_t>(kept->size()), static_cast<size_t>(kept->columns()), {}, kept};
  rows.cells.reserve(rows.count * rows.columns);
  for (const auto& row : *kept) {
    for (const auto& field : row) rows.cells.push_back(field.is_null() ? std::string_view() : field.view());
  }
  return rows;
}

}  // namespace

Endpoint parse_endpoint(const std::string& url) {
  const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> options(
      PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  if (!options) return {"postgresql://(malformed)", ""};

  std::map<std::string, std::string> values{{"connect_timeout", "5"},
                                            {"fallback_application_name", "ackbridge"}};
  for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option) {
    if (option->val != nullptr) values[option->keyword] = option->val;
  }
  values["client_encoding"] = "UTF8";

  Endpoint endpoint;
  for (const auto& [keyword, value] : values) {
    endpoint.settings += keyword + "='";
    for (const char character : value) {
      if (character == '\'' || character == '\\') endpoint.settings += '\\';
      endpoint.settings += character;
    }
    endpoint.settings += "' ";
  }
  endpoint.address = fmt::format("postgresql://{}{}{}/{}", values["host"], values["port"].empty() ? "" : ":",
                                 values["port"], values["dbname"]);
  return endpoint;
}

std::string decode_bytea(std::string_view text) {
  size_t size = 0;
  const std::unique_ptr<unsigned char, void (*)(void*)> bytes(
      PQunescapeBytea(reinterpret_cast<const unsigned char*>(std::string(text).c_str()), &size), PQfreemem);
  if (!bytes) throw std::bad_alloc();
  return {reinterpret_cast<const char*>(bytes.get()), size};
}

struct Connection::Link {
  pqxx::connection connection;
};

Connection::Connection(std::unique_ptr<Link> link)
    : link_(std::move(link)), socket_(fcntl(link_->connection.sock(), F_DUPFD_CLOEXEC, 0)) {}

Connection::~Connection() { close(socket_); }

Result<std::unique_ptr<Connection>> Connection::open(const Endpoint& endpoint) {
  if (endpoint.settings.empty()) {
    return fail(Fault::config,
                "the PostgreSQL URL is malformed or has an unknown parameter; percent-encode any special "
                "characters in its password");
  }
  try {
    auto link = std::make_unique<Link>(pqxx::connection(endpoint.settings));
    link->connection.set_notice_handler([](pqxx::zview) {});
    std::unique_ptr<Connection> connection(new Connection(std::move(link)));
    if (connection->socket_ < 0) return fail(Fault::outage, "out of file descriptors");
    return connection;
  } catch (const std::exception& error) {
    return fail(Fault::outage, "{}", first_line(error.what()));
  }
}

Result<Rows> Connection::execute(const std::string& statement, std::span<const Argument> arguments) {
  error_code_.clear();
  last_bytes_ = 0;
  try {
    pqxx::params params;
    params.reserve(arguments.size());
    for (const Argument& argument : arguments) {
      const OptionalText bytes = argument.bytes();
      last_bytes_ += bytes.value_or("").size();
      if (bytes && argument.is_literal) {
        params.append(std::string(*bytes));
      } else if (bytes) {
        // libpq takes a null pointer for NULL.
        const char* data = bytes->empty() ? "" : bytes->data();
        params.append(pqxx::bytes_view(reinterpret_cast<const std::byte*>(data), bytes->size()));
      } else {
        params.append();
      }
    }
    pqxx::nontransaction work(link_->connection);
    Rows rows = to_rows(arguments.empty() ? work.exec(statement) : work.exec(statement, params));
    for (const std::string_view cell : rows.cells) last_bytes_ += cell.size();
    return rows;
  } catch (const pqxx::sql_error& error) {
    if (is_open()) error_code_ = error.sqlstate();
    return fail(fault_of(error_code_), "{}", first_line(error.what()));
  } catch (const std::exception& error) {
    return fail(Fault::outage, "{}", first_line(error.what()));
  }
}

Status Connection::roll_back() {
  std::string earlier = std::move(error_code_);
  RETURN_IF_FAILED(execute("ROLLBACK"));
  error_code_ = std::move(earlier);
  return {};
}

void Connection::adapt_to_bulk() {
  if (last_bytes_ < bulk_bytes || std::exchange(is_adapted_, true)) return;
  // If the connection has failed, its next use shows that.
  std::ignore = execute(std::string(sql::statements::keep_heap));
}

bool Connection::is_open() const { return link_->connection.is_open(); }

bool Connection::is_quiet() const {
  pollfd watched{socket_, POLLIN, 0};
  return poll(&watched, 1, 0) == 0;
}

void Connection::cut() const { shutdown(socket_, SHUT_RDWR); }

}  // namespace ackbridge::queue
