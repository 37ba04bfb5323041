#include "queue/store/pop.h"

#include <algorithm>

#include "core/lower_case.h"
#include "queue/payload/names.h"
#include "queue/store/claim.h"

namespace ackbridge::queue {

struct PopJob {
  std::vector<WantedRun> wanted;
  Result<Claimed> claimed;
};

namespace {

// A pop that asks for more gets this much.
constexpr int64_t batch_max = 100'000;
constexpr int64_t partitions_max = 10'000;
constexpr size_t reply_bytes_max = size_t{16} << 20;
constexpr int64_t lease_seconds_max = INT32_MAX;
constexpr Millis wait_max = std::chrono::hours(24);

// Rare, so that a thousand long polls leave the daemon idle.
constexpr Millis client_check_interval{20'000};
constexpr Millis queue_search_interval{1'000};
constexpr Millis gather_step{5};

bool means_new(std::string_view mode) {
  const std::string lower = lower_case(mode);
  return lower.empty() || lower == "new" || lower == "new-only" || lower == "new_only" || lower == "newonly";
}

Result<Start> start_of(const PopRequest& request, std::string_view group) {
  const std::string_view from = request.subscription_from;
  if (group == queue_mode_group) return Start{"all"};
  if (from == "now") return Start{"new"};
  if (from.empty()) return Start{means_new(request.subscription_mode) ? "new" : "all"};
  RETURN_IF_FAILED(check_name("subscriptionFrom", from));
  return Start{"timestamp", from};
}

void claim_for_all(Engine& engine, Group& group, std::span<PopJob* const> jobs) {
  Claim request{.lease_bytes_max = reply_bytes_max};
  for (const PopJob* job : jobs)
    request.runs.insert(request.runs.end(), job->wanted.begin(), job->wanted.end());
  auto all = claim(engine, group, request);
  if (!all || all->runs.empty()) {
    for (PopJob* job : jobs) job->claimed = all;
    return;
  }
  auto run = all->runs.begin();
  for (PopJob* job : jobs) {
    job->claimed = Claimed{all->queue_id, all->group_id, all->stamp, {}, all->storage};
    for (size_t left = job->wanted.size(); left > 0; --left, ++run) {
      if (run->size() > 0) job->claimed->runs.push_back(std::move(*run));
    }
  }
}

class Pop {
 public:
  Pop(Engine& engine, const PopRequest& request, std::string_view group, const Start& start)
      : engine_(engine),
        request_(request),
        group_(group),
        start_(start),
        deadline_(Clock::now() + std::clamp(request.wait, Millis(0), wait_max)),
        demand_{
            std::clamp<int64_t>(request.batch, 1, batch_max),
            static_cast<size_t>(request.partition         ? 1
                                : request.partitions <= 0 ? partitions_max
                                                          : std::min(request.partitions, partitions_max))} {}

  Result<Popped> run() {
    RETURN_IF_FAILED(find_stakes());
    if (must_catch_up()) RETURN_IF_FAILED(engine_.catch_up());
    for (bool may_wait = true;;) {
      if (is_out_of_date()) RETURN_IF_FAILED(find_stakes());
      if (may_wait) gather();
      const Result<bool> tried = lease_what_is_due();
      if (!popped_.partitions.empty()) break;
      RETURN_IF_FAILED(tried);
      if (abandoned_) break;
      if (*tried || is_out_of_date()) continue;
      if (!may_wait || Clock::now() >= deadline_) break;
      const Millis interval = request_.queue ? client_check_interval : queue_search_interval;
      may_wait = engine_.board.wait(stakes_, std::min(deadline_, Clock::now() + interval), true);
      abandoned_ = request_.client_is_there && !request_.client_is_there();
    }
    if (!request_.auto_ack) popped_.lease_id = lease_.view();
    return std::move(popped_);
  }

 private:
  Status find_stakes() {
    stakes_.clear();
    searched_at_ = Clock::now();
    if (request_.queue) return add_stake(*request_.queue);
    VALUE_OR_RETURN(queues, engine_.database.call("match_queues", {request_.name_space, request_.task}));
    for (size_t index = 0; index < queues.count; ++index) RETURN_IF_FAILED(add_stake(queues[index].text()));
    // So that one busy queue does not starve the others.
    if (!stakes_.empty())
      std::ranges::rotate(stakes_,
                          stakes_.begin() + static_cast<ptrdiff_t>(hash_id(lease_.view()) % stakes_.size()));
    return {};
  }

  Status add_stake(std::string_view queue) {
    VALUE_OR_RETURN(stake, engine_.stake(queue, group_, request_.partition, start_));
    stakes_.push_back(std::move(stake));
    return {};
  }

  bool is_out_of_date() {
    if (abandoned_) return false;
    if (!request_.queue && Clock::now() - searched_at_ >= queue_search_interval) return true;
    return std::ranges::any_of(stakes_,
                               [&](const Stake& stake) { return engine_.board.is_forgotten(*stake.group); });
  }

  [[nodiscard]] Demand demand_for(const Stake& stake) const {
    return {abandoned_ ? 0 : demand_.count, demand_.partitions_max, 1, stake.partition};
  }

  // Whether other daemons may know of messages that this pop could not otherwise expect to get.
  [[nodiscard]] bool must_catch_up() const {
    if (request_.wait >= patient_wait && engine_.feed.is_fresh()) return false;
    if (stakes_.size() != 1) return true;
    const Board::Supply supply = engine_.board.peek(*stakes_[0].group, demand_for(stakes_[0]));
    return supply.count != demand_.count && supply.partitions != demand_.partitions_max;
  }

  // Holds back a batch that is not full, for as long as the queue's `minPopWaitTime` allows.
  void gather() {
    if (!request_.queue || request_.partition || stakes_[0].group->gather == Millis(0)) return;
    const auto until = std::min(deadline_, Clock::now() + stakes_[0].group->gather);
    while (Clock::now() < until) {
      const int64_t count = engine_.board.peek(*stakes_[0].group, demand_for(stakes_[0])).count;
      if (count == 0 || count == demand_.count) return;
      if (!engine_.board.wait({}, std::min(until, Clock::now() + gather_step), true)) return;
    }
  }

  // Whether there was anything to try.
  Result<bool> lease_what_is_due() {
    Result<bool> tried = false;
    for (const Stake& stake : stakes_) {
      const std::vector<Pick> picks = engine_.board.take(*stake.group, demand_for(stake));
      if (picks.empty()) continue;
      tried = lease(*stake.group, picks).transform([] { return true; });
      if (!tried) demand_.count = 0;
    }
    return tried;
  }

  Status lease(Group& group, std::span<const Pick> picks) {
    PopJob job;
    const int64_t seconds = std::clamp<int64_t>(request_.lease_seconds, 0, lease_seconds_max);
    for (const Pick& pick : picks)
      job.wanted.push_back({pick, reply_bytes_max, lease_.view(), seconds, request_.auto_ack});
    group.pops.run(job, static_cast<size_t>(demand_.count) * 256,
                   [&](std::span<PopJob* const> jobs) { claim_for_all(engine_, group, jobs); });
    RETURN_IF_FAILED(job.claimed);
    if (job.claimed->runs.empty()) return {};
    const auto& claimed =
        popped_.claims.emplace_back(std::make_shared<const Claimed>(std::move(*job.claimed)));
    for (const Run& run : claimed->runs) deliver(*claimed, run);
    return {};
  }

  void deliver(const Claimed& claimed, const Run& run) {
    auto& messages = popped_.partitions.emplace_back(run.name, partition_uuid(run.partition)).messages;
    messages.reserve(run.size());
    for (const Segment& segment : run.segments) {
      segment.for_each(run.first, run.end, [&](int64_t offset, auto id, auto trace_id, auto payload) {
        messages.push_back({message_uuid(run.partition, offset, segment.created_at), id, payload, trace_id,
                            segment.producer, segment.created_at, offset,
                            offset < run.delivered_to ? run.deliveries + 1 : 1});
        bytes_ += payload.size();
      });
    }
    demand_.count = bytes_ < reply_bytes_max ? demand_.count - run.size() : 0;
    --demand_.partitions_max;
    if (request_.auto_ack) return;

    auto delivered = std::make_shared<Delivered>();
    for (const PoppedMessage& message : messages) delivered->add(message.transaction_id(), message.offset);
    delivered->sort();
    engine_.open_batches.put({run.partition, std::string(group_)}, {.queue_id = claimed.queue_id,
                                                                    .group_id = claimed.group_id,
                                                                    .stamp = claimed.stamp,
                                                                    .next = run.first,
                                                                    .end = run.end,
                                                                    .is_open = true,
                                                                    .live_lease = std::string(lease_.view()),
                                                                    .failures = run.failures,
                                                                    .failed_offset = run.failed_offset,
                                                                    .delivered = std::move(delivered)});
  }

  Engine& engine_;
  const PopRequest& request_;
  const std::string_view group_;
  const Start start_;
  const Clock::time_point deadline_;
  const Uuid lease_ = random_uuid();
  Demand demand_;  // What is still wanted.
  size_t bytes_ = 0;
  std::vector<Stake> stakes_;
  Clock::time_point searched_at_;
  bool abandoned_ = false;
  Popped popped_;
};

}  // namespace

Result<Popped> serve_pop(Engine& engine, const PopRequest& request) {
  const std::string_view group = request.group.empty() ? queue_mode_group : request.group;
  RETURN_IF_FAILED(check_name("queue", request.queue.value_or("")));
  RETURN_IF_FAILED(check_name("partition", request.partition.value_or("")));
  RETURN_IF_FAILED(check_name("namespace", request.name_space));
  RETURN_IF_FAILED(check_name("task", request.task));
  RETURN_IF_FAILED(check_name("consumerGroup", group));
  VALUE_OR_RETURN(start, start_of(request, group));
  return Pop(engine, request, group, start).run();
}

}  // namespace ackbridge::queue
