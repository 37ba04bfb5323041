#include "queue/store/sweep.h"

#include "queue_statements.h"

namespace ackbridge::queue {
namespace {

// What is left then waits for the next sweep, so that the feed is trimmed in time.
constexpr Millis sweep_time_max{10'000};

}  // namespace

Status sweep(Database& database, const std::stop_token& stop) {
  VALUE_OR_RETURN(is_due, database.call("trim_feed", {}, long_call));
  if (!is_due[0].flag()) return {};
  RETURN_IF_FAILED(database.call("sweep_leases", {}, long_call));

  // Each step is a short transaction, so that it holds up no push for long.
  const auto deadline = Clock::now() + sweep_time_max;
  for (bool has_more = true; has_more && Clock::now() < deadline && !stop.stop_requested();) {
    VALUE_OR_RETURN(queue_step, database.call("sweep_queue", {}, long_call));
    VALUE_OR_RETURN(ids_step, database.call("sweep_ids", {}, long_call));
    has_more = queue_step[0].flag() || ids_step[0].flag();
  }

  VALUE_OR_RETURN(tables, database.call("tables_to_vacuum", {}));
  for (size_t index = 0; index < tables.count; ++index) {
    RETURN_IF_FAILED(
        database.execute(fmt::format(sql::statements::vacuum, tables[index].text()), {}, long_call));
  }
  return {};
}

}  // namespace ackbridge::queue
