#include "queue/store/schema.h"

#include <xxhash.h>

#include "core/log.h"
#include "queue_functions.h"
#include "queue_migrations.h"
#include "queue_statements.h"

namespace ackbridge::queue {
namespace {

constexpr auto migrations_known = static_cast<int64_t>(std::size(sql::migrations::files));
constexpr int tries_max = 10;

struct Server {
  int64_t version;
  std::string encoding;
  std::string isolation;
  bool installed;
  bool syncs_files;
  bool syncs_commits;
  bool may_create;
  bool is_standby;
  int64_t migrations = 0;
  int64_t functions = 0;  // A checksum.
};

// Functions hold no data, so they are replaced whole instead of being migrated. During an upgrade either
// release may install its own, so a function that keeps its signature must keep its contract.
std::string all_functions() {
  std::string text;
  for (const auto& [name, definition] : sql::functions::files) text += definition;
  return text.append(sql::statements::tune);
}

int64_t functions_checksum() {
  static const auto checksum = [] {
    const std::string text = all_functions();
    return static_cast<int64_t>(XXH3_64bits(text.data(), text.size()) >> 1);
  }();
  return checksum;
}

Result<Server> look_at(Connection& connection) {
  VALUE_OR_RETURN(facts, connection.execute(std::string(sql::statements::inspect)));
  Row row = facts[0];
  Server server{row.number(),
                std::string(row.text()),
                std::string(row.text()),
                row.flag(),
                row.flag(),
                row.flag(),
                row.flag(),
                row.flag()};
  if (server.installed) {
    VALUE_OR_RETURN(version, connection.execute(std::string(sql::statements::read_version)));
    server.migrations = version[0].number();
    server.functions = version[0].skip(1).number();
  }
  return server;
}

bool is_current(const Server& server) {
  return server.migrations == migrations_known && server.functions == functions_checksum();
}

Status check(const Server& server) {
  if (server.version < 140'000) {
    return fail(Fault::config, "the queue needs PostgreSQL 14 or later, and this is {}",
                server.version / 10'000);
  }
  if (server.encoding != "UTF8" && server.encoding != "SQL_ASCII") {
    return fail(Fault::config,
                "the database's encoding is {}, which cannot hold all JSON; create one with ENCODING 'UTF8'",
                server.encoding);
  }
  if (server.is_standby) return fail(Fault::outage, "the server is a standby; the queue needs the primary");
  if (server.migrations > migrations_known) {
    return fail(Fault::config,
                "the schema `ackbridge` is at version {}, and this daemon knows only {}; upgrade ackbridge",
                server.migrations, migrations_known);
  }
  if (!is_current(server) && !server.may_create) {
    return fail(Fault::config,
                "this role may not create the queue's tables; grant it CREATE on the database, or make it "
                "the owner of a schema `ackbridge`");
  }
  return {};
}

// One message and one transaction, so that a daemon that freezes half-way holds no lock.
std::string upgrade_from(int64_t migrations) {
  std::string script =
      fmt::format(fmt::runtime(sql::statements::begin_upgrade), fmt::arg("found", migrations),
                  fmt::arg("migrations", migrations_known), fmt::arg("functions", functions_checksum()));
  for (const auto& [name, text] : std::span(sql::migrations::files).subspan(migrations)) script += text;
  return script + all_functions();
}

bool lost_a_race(std::string_view code) { return code == "AB003" || code == "55P03" || code == "40P01"; }

}  // namespace

Status prepare(Connection& connection) {
  for (int tries = 1;; ++tries) {
    VALUE_OR_RETURN(server, look_at(connection));
    RETURN_IF_FAILED(check(server));
    if (server.isolation != "read committed") {
      RETURN_IF_FAILED(connection.execute(std::string(sql::statements::read_committed)));
    }
    if (is_current(server)) return {};

    const auto upgraded = connection.execute(upgrade_from(server.migrations));
    if (upgraded) {
      log::info("installed version {} of the schema `ackbridge`", migrations_known);
      return {};
    }
    if (tries == tries_max || !lost_a_race(connection.error_code())) {
      return fail(upgraded.error().fault, "cannot install the schema `ackbridge`: {}",
                  upgraded.error().message);
    }
  }
}

Result<std::vector<Finding>> inspect_server(Connection& connection) {
  VALUE_OR_RETURN(server, look_at(connection));
  std::vector<Finding> findings;
  if (const Status usable = check(server); !usable) findings.push_back({true, usable.error().message});
  if (!server.syncs_files) {
    findings.push_back({false, "`fsync` is off, so a power cut can lose messages that were confirmed"});
  }
  if (!server.syncs_commits) {
    findings.push_back(
        {false, "`synchronous_commit` is off, so a crash can lose messages that were confirmed"});
  }
  return findings;
}

}  // namespace ackbridge::queue
