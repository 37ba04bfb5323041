#include "queue/store/store.h"

#include <algorithm>

#include "queue/payload/names.h"
#include "queue/store/claim.h"
#include "queue/store/pop.h"
#include "queue/store/write.h"

namespace ackbridge::queue {

namespace {

Result<std::vector<Argument>> to_literals(Store::Values values) {
  std::vector<Argument> arguments;
  for (const OptionalText& value : values) {
    // libpq would cut it there.
    if (value && value->contains('\0')) return fail(Fault::rejected, "a name or value holds a NUL character");
    arguments.emplace_back(value).is_literal = true;
  }
  return arguments;
}

std::string first_cell(const Rows& rows) { return std::string(rows.cells.empty() ? "" : rows.cells[0]); }

}  // namespace

Store::Store(std::string broker_name, const config::Queue& settings)
    : engine_(std::make_unique<Engine>(std::move(broker_name), settings.url)) {}

Store::~Store() = default;

Result<std::vector<Pushed>> Store::push(std::span<const PushItem> items) {
  VALUE_OR_RETURN(written, write(*engine_, {.pushes = items}, Atomicity::each_by_itself));
  return std::move(written.pushes);
}

Result<std::vector<Acked>> Store::ack(std::span<const AckItem> items) {
  VALUE_OR_RETURN(written, write(*engine_, {.acks = items}, Atomicity::each_by_itself));
  return std::move(written.acks);
}

Result<Transacted> Store::transact(const Transaction& transaction) {
  return write(*engine_, transaction, Atomicity::all_or_nothing);
}

Result<Popped> Store::pop(const PopRequest& request) { return serve_pop(*engine_, request); }

Status Store::give_back(const Popped& popped) {
  for (const auto& claimed : popped.claims) {
    Array runs;
    for (const Run& run : claimed->runs)
      runs.add(run.partition, run.first, run.end, run.deliveries, run.delivered_to);
    RETURN_IF_FAILED(
        engine_->database.perform("give_back", {claimed->queue_id, claimed->group_id, claimed->stamp, runs}));
  }
  engine_->hear_own_announcements();
  return {};
}

Result<Extended> Store::extend_lease(std::string_view lease_id, int64_t seconds) {
  if (!is_uuid(lease_id)) return Extended{};
  VALUE_OR_RETURN(
      rows, engine_->database.call("extend_lease", {lease_id, std::clamp<int64_t>(seconds, 1, INT32_MAX)}));
  Row row = rows[0];
  return Extended{row.number(), row.number()};
}

Result<bool> Store::delete_queue(std::string_view queue) {
  RETURN_IF_FAILED(check_name("queue", queue));
  VALUE_OR_RETURN(rows, engine_->management.call("delete_queue", {queue}, long_call));
  engine_->hear_own_announcements();
  return rows[0].flag();
}

Status Store::health() {
  RETURN_IF_FAILED(engine_->database.call("incarnation", {}, Millis(5'000)));
  return {};
}

Result<std::string> Store::report(std::string_view query, Values values) {
  VALUE_OR_RETURN(arguments, to_literals(values));
  return engine_->management.report(std::string(query), arguments).transform(first_cell);
}

Result<std::string> Store::command(std::string_view statement, Values values) {
  VALUE_OR_RETURN(arguments, to_literals(values));
  VALUE_OR_RETURN(rows, engine_->management.execute(std::string(statement), arguments, long_call));
  engine_->hear_own_announcements();
  return first_cell(rows);
}

void Store::end_long_polls() { engine_->board.end_long_polls(); }

}  // namespace ackbridge::queue
