#include "queue/store/sql_outbox.h"

#include "queue/store/commit.h"

namespace ackbridge::queue {
namespace {

constexpr size_t rows_max = 4'000;
constexpr size_t bytes_max = size_t{4} << 20;

}  // namespace

Status move_from_outbox(Engine& engine) {
  VALUE_OR_RETURN(rows, engine.database.call("read_outbox", {rows_max, bytes_max}));
  if (rows.count == 0) return {};
  Commit commit;
  std::vector<Append> appends = rows.map([&](Row row) {
    commit.outbox_rows.push_back(row.number());
    return Append{{row.text(), row.text(), row.text(), row.text()}};
  });
  // If it is stale, another daemon has moved them.
  RETURN_IF_FAILED(commit_without_duplicates(engine, commit, appends));
  return {};
}

}  // namespace ackbridge::queue
