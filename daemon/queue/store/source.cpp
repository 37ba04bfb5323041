#include "queue/store/source.h"

#include <algorithm>
#include <atomic>
#include <cassert>

#include "queue/payload/names.h"
#include "queue/payload/payload.h"
#include "queue/store/adopted_runs.h"
#include "queue/store/claim.h"
#include "queue/store/console.h"
#include "queue/store/sink.h"

namespace ackbridge::queue {
namespace {

// A run in the route's hands. It lives in its batch.
struct Lease : Line {
  int64_t partition = 0;
  int64_t next = 0;
  int64_t unsettled = 0;
  int64_t adopted_end = 0;  // 0 unless it is, or is part of, an adopted run.
  int64_t failures = 0;
  int64_t failed_offset = 0;
  Clock::time_point retry_at;
  bool is_listed = false;  // In the settlement at hand.

  // Only this name has the receipts for an adopted run, so it keeps all of it, through retries too.
  [[nodiscard]] bool ends() const { return unsettled == 0 && next >= adopted_end; }
};

class QueueSource final : public Source {
 public:
  QueueSource(std::shared_ptr<Store> store, Subscription subscription, Destinations local)
      : store_(std::move(store)),
        engine_(store_->engine()),
        database_(engine_.database),
        subscription_(std::move(subscription)),
        local_(std::move(local)),
        start_{subscription_.start_at_newest ? "new" : "all"} {}

  Result<Tenure> open(std::string_view name, std::string_view destination) override {
    const Status named = check_subscription(subscription_);
    if (!named) return fail(Fault::config, "{}", named.error().message);
    name_ = name;
    VALUE_OR_RETURN(rows, database_.call("open_holder",
                                         {subscription_.name, subscription_.group, start_.mode, name,
                                          destination, subscription_.lease.count()},
                                         long_call));
    Row row = rows[0];
    group_id_ = row.number();
    holder_ = row.number();
    epoch_ = row.text();
    RETURN_IF_FAILED(engine_.feed.catch_up());
    VALUE_OR_RETURN(stake, find_stake());
    queue_id_ = stake.group->queue_id;
    return Tenure{epoch_, std::string(row.text()), std::string(row.text())};
  }

  Result<bool> lead() override { return true; }

  Status revoke(std::string_view name) override {
    return database_.perform("revoke_holder", {group_id_, name});
  }

  Status adopt(std::string_view name) override {
    VALUE_OR_RETURN(rows, database_.call("adopt_holder", {group_id_, holder_, name}, long_call));
    for (size_t index = 0; index < rows.count; ++index) {
      Row row = rows[index];
      const AdoptedRuns::Rest run{row.number(), row.number(), row.number()};
      adopted_.keep(run, Clock::now() + Millis(row.number()));
    }
    return {};
  }

  Result<std::unique_ptr<Batch>> read(size_t count_max, size_t bytes_max, Millis wait) override {
    const auto deadline = Clock::now() + wait;
    const Demand demand{static_cast<int64_t>(std::min<size_t>(count_max, INT32_MAX)), SIZE_MAX,
                        std::max<size_t>(subscription_.workers, 1)};
    bytes_max = std::min<size_t>(bytes_max, INT32_MAX);
    for (bool must_catch_up = wait < patient_wait;;) {
      VALUE_OR_RETURN(stake, find_stake());
      Claim request{.lease_bytes_max = bytes_max, .holder = holder_};
      std::vector<Pick> picks = adopted_.take(demand);
      request.adopted = !picks.empty();
      if (picks.empty()) picks = engine_.board.take(*stake.group, demand);

      if (!picks.empty()) {
        for (const Pick& pick : picks)
          request.runs.push_back({pick, bytes_max / std::min(demand.spread, picks.size())});
        VALUE_OR_RETURN(claimed, claim(engine_, *stake.group, request));
        if (claimed.runs.empty()) return epoch_has_ended();
        if (request.adopted) RETURN_IF_FAILED(return_unread(claimed));
        auto batch = to_batch(claimed, request.adopted);
        if (!batch->inputs.empty()) return batch;
      } else if (std::exchange(must_catch_up, false)) {
        RETURN_IF_FAILED(engine_.catch_up());
      } else if (Clock::now() < deadline) {
        engine_.board.wait({&stake, 1}, std::min(deadline, adopted_.next_look()), false);
      } else {
        return std::make_unique<Batch>();
      }
    }
  }

  Status close() override {
    return holder_ == 0 ? Status() : database_.perform("close_holder", {group_id_, name_});
  }

  Status settle(const Settlement& settlement) override {
    Commit commit{
        .authority = {.group = group_id_, .holder = holder_, .name = name_, .receipt = settlement.receipt}};
    const auto now = Clock::now();
    std::vector<Lease*> leases;
    for (const Verdict& verdict : settlement.verdicts) {
      auto& lease = static_cast<Lease&>(*verdict.input->line);
      if (!std::exchange(lease.is_listed, true)) leases.push_back(&lease);
      note(verdict, lease, now, commit);
    }
    for (Lease* lease : leases) {
      lease->is_listed = false;
      const Millis delay = std::chrono::ceil<Millis>(std::max(lease->retry_at, now) - now);
      commit.moves.push_back({queue_id_, group_id_, lease->partition, 0, false, lease->next, lease->ends(),
                              lease->next > lease->failed_offset ? 0 : lease->failures, lease->failed_offset,
                              delay});
    }
    RETURN_IF_FAILED(commit_outputs(engine_, std::move(commit), settlement.outputs, local_));

    for (const Lease* lease : leases) {
      if (lease->adopted_end == 0 || lease->unsettled > 0) continue;
      if (!lease->ends()) adopted_.keep({lease->partition, lease->next, lease->adopted_end}, lease->retry_at);
      --adopted_.in_flight;
    }
    return {};
  }

  Status renew() override {
    return database_.perform("renew_holder", {group_id_, holder_, subscription_.lease.count()});
  }

  Result<std::vector<Holder>> holders() override {
    VALUE_OR_RETURN(rows, database_.call("list_holders", {group_id_, holder_}));
    return rows.map([](Row row) {
      return Holder{std::string(row.text()), row.flag(), row.flag(), std::string(row.text())};
    });
  }

  Result<Backlog> survey() override {
    if (Clock::now() >= count_again_at_) {
      RETURN_IF_FAILED(engine_.feed.catch_up());
      VALUE_OR_RETURN(stake, find_stake());
      const std::vector<int64_t> unfinished = engine_.board.unfinished(*stake.group);
      VALUE_OR_RETURN(rows, database_.call("survey", {queue_id_, group_id_, Array(unfinished)}));
      backlog_ = to_backlog(rows[0]);
      // A count that takes long is repeated less often, so that it stays a small part of the server's work.
      count_again_at_ =
          Clock::now() + std::chrono::seconds(unfinished.size() / 5'000 + backlog_.dead_letters / 100'000);
    } else {
      VALUE_OR_RETURN(rows, database_.call("is_paused", {group_id_}));
      backlog_.paused = rows[0].flag();
    }
    backlog_.vanished = vanished_.exchange(0);
    return backlog_;
  }

  Result<std::map<std::string, uint64_t>> progress() override {
    VALUE_OR_RETURN(rows, database_.call("list_progress", {group_id_}));
    std::map<std::string, uint64_t> receipts;
    for (size_t index = 0; index < rows.count; ++index)
      receipts.emplace(rows[index].text(), rows[index].skip(1).number());
    return receipts;
  }

  Status forget(std::string_view name) override {
    return database_.perform("forget_progress", {group_id_, name});
  }

  Result<bool> all_acknowledged(std::span<const Position> positions) override {
    std::map<uint64_t, uint64_t> highest;
    for (const auto& [partition, offset] : positions)
      highest[partition] = std::max(highest[partition], offset);
    Array array;
    for (const auto& [partition, offset] : highest) array.add(partition, offset);
    VALUE_OR_RETURN(rows, database_.call("all_acknowledged", {group_id_, array}));
    return rows[0].flag();
  }

 private:
  [[nodiscard]] std::unexpected<Error> epoch_has_ended() const {
    return fail(Fault::fenced, "the group `{}` of the queue `{}` was moved or deleted", subscription_.group,
                subscription_.name);
  }

  Result<Stake> find_stake() {
    auto stake = engine_.stake(subscription_.name, subscription_.group, std::nullopt, start_);
    if (stake && stake->group->epoch != epoch_) return epoch_has_ended();
    return stake;
  }

  // Of the adopted runs that gave nothing, keeps those that will, and frees those that retention has emptied.
  Status return_unread(const Claimed& claimed) {
    Commit commit{.authority = {.group = group_id_, .holder = holder_}};
    for (const Run& run : claimed.runs) {
      if (run.size() > 0) continue;
      if (run.wait > Millis(0) || run.first < run.head) {
        adopted_.keep({run.partition, run.first, run.head > 0 ? run.head : INT32_MAX},
                      Clock::now() + run.wait);
      } else if (run.head > 0) {
        vanished_ += run.skipped;
        commit.moves.push_back({queue_id_, group_id_, run.partition, 0, false, run.first, true});
      }
    }
    return commit.moves.empty() ? Status() : commit_outputs(engine_, std::move(commit), nullptr, local_);
  }

  std::unique_ptr<Batch> to_batch(const Claimed& claimed, bool adopted) {
    auto batch = std::make_unique<Batch>();
    batch->storage = claimed.storage;
    size_t count = 0;
    for (const Run& run : claimed.runs) count += run.size();
    batch->inputs.reserve(count);
    batch->bytes = count * (sizeof(Input) + sizeof(Uuid));
    Uuid* made_id = batch->arena.make<Uuid>(count).data();

    for (const Run& run : claimed.runs) {
      if (run.size() == 0) continue;
      Lease& lease = batch->arena.make<Lease>(1)[0];
      lease = {{},           run.partition,    run.first, run.size(), adopted ? run.head : 0,
               run.failures, run.failed_offset};
      if (adopted) ++adopted_.in_flight;
      vanished_ += run.skipped;
      for (const Segment& segment : run.segments) {
        batch->bytes += segment.payloads.size() + segment.ids.size();
        segment.for_each(
            run.first, run.end, [&](int64_t offset, std::string_view id, auto, std::string_view payload) {
              if (id.empty())
                id = (*made_id++ = message_uuid(run.partition, offset, segment.created_at)).view();
              batch->inputs.push_back({
                  .message = message_of(payload, subscription_.needs_body, batch->arena),
                  .id = id,
                  .key = run.name,
                  .position = {static_cast<uint64_t>(run.partition), static_cast<uint64_t>(offset)},
                  .failures = static_cast<uint32_t>(offset == run.failed_offset ? run.failures : 0),
                  .line = &lease,
              });
            });
      }
    }
    return batch;
  }

  void note(const Verdict& verdict, Lease& lease, Clock::time_point now, Commit& commit) const {
    const auto offset = static_cast<int64_t>(verdict.input->position.low);
    --lease.unsettled;
    if (verdict.kind == Verdict::Kind::hold) return;
    assert(offset == lease.next && "a cursor cannot pass an input that is not finished");
    if (verdict.kind == Verdict::Kind::retry) {
      lease.failures = verdict.failures;
      lease.failed_offset = offset;
      lease.retry_at = now + verdict.delay;
      return;
    }
    if (verdict.kind == Verdict::Kind::dead_letter) {
      commit.dead_letters.push_back({group_id_, lease.partition, offset, verdict.failures, verdict.reason});
    }
    lease.next = offset + 1;
  }

  const std::shared_ptr<Store> store_;
  Engine& engine_;
  Database& database_;
  const Subscription subscription_;
  const Destinations local_;
  const Start start_;

  // Set by open().
  std::string name_;
  std::string epoch_;
  int64_t queue_id_ = 0;
  int64_t group_id_ = 0;
  int64_t holder_ = 0;

  AdoptedRuns adopted_;

  std::atomic<uint64_t> vanished_ = 0;
  Backlog backlog_;
  Clock::time_point count_again_at_;
};

}  // namespace

std::unique_ptr<Source> make_queue_source(std::shared_ptr<Store> store, Subscription subscription,
                                          Destinations local) {
  return std::make_unique<QueueSource>(std::move(store), std::move(subscription), std::move(local));
}

}  // namespace ackbridge::queue
