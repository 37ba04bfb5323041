#include "queue/store/claim.h"

namespace ackbridge::queue {

Result<Claimed> claim(Engine& engine, Group& group, const Claim& request) {
  Array wanted;
  std::vector<Pick> picks;
  for (const WantedRun& run : request.runs) {
    wanted.add(run.pick.partition, run.pick.count, run.bytes_max, run.lease, run.seconds, run.auto_ack);
    if (!request.adopted) picks.push_back(run.pick);
  }
  Claimed claimed{group.queue_id, group.id, unique_number()};
  auto rows =
      engine.database.call("claim", {engine.feed.origin(), claimed.stamp, group.id, group.epoch,
                                     request.holder, request.adopted, request.lease_bytes_max, wanted});
  if (!rows) {
    // A lease that was taken unseen ends like any other, and the board hears of that.
    engine.board.put_back(group, picks);
    return std::unexpected(std::move(rows.error()));
  }
  if (rows->count == 0) {
    engine.board.forget(group);
    return claimed;
  }

  std::vector<Sighting> sightings;
  claimed.runs.reserve(request.runs.size());
  for (const WantedRun& asked : request.runs) {
    Row row = (*rows)[claimed.runs.size()].skip(1);
    const Run& run = claimed.runs.emplace_back(
        Run{asked.pick.partition, row.number(), row.number(), row.text(), row.number(), row.number(),
            Millis(row.number()), row.number(), row.number(), row.number(), row.number()});
    sightings.push_back({run.partition, asked.auto_ack ? run.end : run.first, run.head, run.wait});
  }
  for (size_t index = claimed.runs.size(); index < rows->count; ++index) {
    Row row = (*rows)[index];
    Run& run = claimed.runs.at(row.number() - 1);
    run.segments.push_back(
        {row.number(), row.number(), row.skip(8).number(), row.text(), row.text(), row.text(), row.text()});
  }
  if (!request.adopted) engine.board.report(group, sightings);

  // Retention may have come between the lease and the read.
  for (Run& run : claimed.runs) {
    if (run.size() == 0) continue;
    if (run.segments.empty())
      return fail(Fault::outage, "retention deleted the messages as they were leased");
    run.skipped += std::max<int64_t>(run.segments[0].first - run.first, 0);
    run.first = std::max(run.first, run.segments[0].first);
  }
  claimed.storage = std::move(rows->storage);
  return claimed;
}

}  // namespace ackbridge::queue
