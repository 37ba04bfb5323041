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
  has_outbox_ = position.flag();

  std::vector<Change> changes;
  for (size_t index = 1; index < rows.count; ++index) {
    Row row = rows[index];
    changes.push_back(
        {row.number(), row.number(), row.number(), row.number(), row.number(), Millis(row.number())});
  }
  if (has_outbox_ || !changes.empty()) changed_at_ = Clock::now();
  board_.apply(changes);
  answered_at_ = Clock::now();
  return {};
}

Status Feed::catch_up() {
  Status status;
  readers_.share(status, [&] { return read(); });
  return status;
}

Clock::time_point Feed::due_at() const {
  const Clock::time_point read_at = read_at_;
  if (read_at - board_.last_demand() >= unwanted_interval) return read_at + unwanted_interval;
  const auto silence = std::chrono::duration_cast<Millis>(read_at - changed_at_.load());
  return read_at + std::clamp(silence / 20, busy_interval, quiet_interval);
}

bool Feed::is_fresh() const { return Clock::now() - answered_at_.load() < quiet_interval; }

void Feed::lose_track() {
  origin_ = unique_number();
  board_.forget_all();
}

}  // namespace ackbridge::queue
