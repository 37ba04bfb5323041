#include "queue/store/feed.h"

#include <algorithm>

namespace ackbridge::queue {
namespace {

constexpr Millis busy_interval{2};
constexpr Millis quiet_interval{100};
constexpr Millis unwanted_interval{1000};

}  // namespace

Status Feed::read() {
  read_at_ = Clock::now();
  VALUE_OR_RETURN(rows, database_.call("catch_up", {origin(), incarnation_, seen_}));
  if (rows.count == 0) return fail(Fault::outage, "the table `server_run` is empty");
  Row position = rows[0].skip(6);
  const std::string_view incarnation = position.text();
  seen_ = position.text();
  const int64_t trims = position.number();
  if (incarnation != incarnation_ || trims > trims_ + 1) board_.forget_all();
  incarnation_ = incarnation;
  trims_ = trims;

  std::vector<Change> changes;
  for (size_t index = 1; index < rows.count; ++index) {
    Row row = rows[index];
    changes.push_back(
        {row.number(), row.number(), row.number(), row.number(), row.number(), Millis(row.number())});
  }
  if (changes.empty()) return {};
  changed_at_ = Clock::now();
  board_.apply(changes);
  return {};
}

Status Feed::catch_up() {
  Status status;
  readers_.run(status, 0, [&](std::span<Status* const> readers) {
    const Status outcome = read();
    for (Status* reader : readers) *reader = outcome;
  });
  return status;
}

Millis Feed::poll() {
  const auto demand = board_.last_demand();
  if (!demand) return quiet_interval;
  const auto now = Clock::now();
  const bool wanted = now - *demand < unwanted_interval;
  if (!wanted && now - read_at_.load() < unwanted_interval) return quiet_interval;
  if (!catch_up() || !wanted) return quiet_interval;
  const auto silence = std::chrono::duration_cast<Millis>(Clock::now() - changed_at_.load());
  return std::clamp(silence / 20, busy_interval, quiet_interval);
}

void Feed::lose_track() {
  origin_ = unique_number();
  board_.forget_all();
}

}  // namespace ackbridge::queue
