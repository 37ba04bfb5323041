#include "queue/remote/queen_source.h"

#include <xxhash.h>

#include <algorithm>
#include <atomic>
#include <set>

#include "core/json_builder.h"
#include "queue/payload/payload.h"
#include "queue/remote/queen_lock.h"
#include "queue/remote/queen_register.h"
#include "queue/remote/queen_run.h"

namespace ackbridge::queue::remote {
namespace {

using namespace std::chrono_literals;

constexpr size_t pop_count_max = 500;
constexpr size_t pop_partitions_min = 16;
constexpr Millis busy_wait = 100ms;  // A retry may fall due while a pop waits.
constexpr Millis depth_interval = 5s;

using Runs = std::map<std::string, QueenRun, std::less<>>;  // By partition id.

}  // namespace

struct QueenMemory {
  std::mutex mutex;  // Held across acks, so that a pop is judged only after the ack that freed its partition.
  Runs abandoned;
  std::map<Position, uint32_t> failures;
  std::string lock_lease;
  // Queen acknowledges old backlog only a whole lease at a time, so after a refusal leases hold one message.
  std::atomic<size_t> single_pops = 0;
};

namespace {

class QueenSource final : public Source {
 public:
  QueenSource(std::shared_ptr<Link> link, std::shared_ptr<QueenMemory> memory, Subscription subscription,
              Destinations local)
      : link_(std::move(link)),
        memory_(std::move(memory)),
        subscription_(std::move(subscription)),
        local_(std::move(local)) {}

  ~QueenSource() override {
    const std::lock_guard lock(memory_->mutex);
    memory_->abandoned.merge(runs_);
  }

  Result<Tenure> open(std::string_view name, std::string_view destination) override {
    name_ = name;
    destination_ = destination;
    // The lock queue's id tells this server from others that write receipts to the same destination.
    VALUE_OR_RETURN(server, queen::configure(*link_, own_queue, own_lease));
    const std::string subject = fmt::format("{}\n{}\n{}", server, subscription_.name, subscription_.group);
    epoch_ = fmt::format("{:016x}", XXH3_64bits(subject.data(), subject.size()));
    lock_.emplace(link_, epoch_, subscription_, memory_->lock_lease);
    register_.emplace(link_, epoch_ + ".names");
    const std::lock_guard lock(memory_->mutex);
    give_back(memory_->abandoned, Clock::time_point::max());
    return Tenure{.epoch = epoch_, .incarnation = name_, .keeps_progress = false};
  }

  Result<bool> lead() override {
    VALUE_OR_RETURN(is_alone, destination_.empty() ? true : lock_->take());
    if (!is_alone) return false;
    VALUE_OR_RETURN(borrowed, register_->borrow());
    const std::lock_guard lock(memory_->mutex);
    predecessors_ = register_->holders();
    had_predecessors_ = !predecessors_.empty();
    return borrowed;
  }

  Result<std::unique_ptr<Batch>> read(size_t count_max, size_t, Millis wait) override {
    if (!has_read_.exchange(true)) RETURN_IF_FAILED(register_->replace(name_, destination_));
    {
      const std::lock_guard lock(memory_->mutex);
      give_back(runs_, Clock::now());
      if (!runs_.empty()) wait = std::min(wait, busy_wait);
    }
    const bool is_single = memory_->single_pops > 0;
    VALUE_OR_RETURN(popped,
                    queen::pop(*link_, {.queue = subscription_.name,
                                        .group = subscription_.group,
                                        .start_at_newest = subscription_.start_at_newest,
                                        .count = is_single ? 1 : std::min(count_max, pop_count_max),
                                        .partitions = std::max(subscription_.workers, pop_partitions_min),
                                        .lease = subscription_.lease,
                                        .wait = wait}));
    if (is_single && !popped.deliveries.empty()) --memory_->single_pops;
    return to_batch(std::make_shared<const queen::Popped>(std::move(popped)));
  }

  Status settle(const Settlement& settlement) override {
    const std::lock_guard lock(memory_->mutex);
    std::set<QueenRun*> touched;
    for (const Verdict& verdict : settlement.verdicts) touched.insert(&note(verdict, settlement.receipt));
    last_receipt_ = std::max(last_receipt_, settlement.receipt);
    if (settlement.outputs != nullptr) RETURN_IF_FAILED(commit(*settlement.outputs, touched));
    std::erase_if(touched, [](const QueenRun* run) { return run->unsettled > 0; });
    return acknowledge(touched);
  }

  Status renew() override {
    RETURN_IF_FAILED(lock_->renew());
    const std::lock_guard lock(memory_->mutex);
    const auto now = Clock::now();
    std::map<std::string, Clock::time_point> due;
    for (const auto& [partition, run] : runs_) due.emplace(run.deliveries.front().lease, now);
    for (auto& [lease, time] : due) {
      if (const auto known = renewals_.find(lease); known != renewals_.end() && known->second > now) {
        time = known->second;
        continue;
      }
      RETURN_IF_FAILED(queen::extend(*link_, lease, subscription_.lease));
      time = now + subscription_.lease / 4;
    }
    renewals_ = std::move(due);
    return {};
  }

  Result<Backlog> survey() override {
    if (Clock::now() >= next_depth_) {
      next_depth_ = Clock::now() + depth_interval;
      const bool others_are_fenced = has_read_;
      VALUE_OR_RETURN(found, queen::depth(*link_, subscription_.name, subscription_.group));
      depth_ = found;
      was_drained_ |= others_are_fenced && depth_ == 0U;
    }
    const std::lock_guard lock(memory_->mutex);
    Backlog backlog;
    for (const auto& [partition, run] : runs_) backlog.pending += run.deliveries.size() - run.acked;
    if (depth_) backlog.lag = *depth_ - std::min(*depth_, backlog.pending);
    return backlog;
  }

  Result<std::map<std::string, uint64_t>> progress() override {
    const std::lock_guard lock(memory_->mutex);
    uint64_t receipt = last_receipt_;
    for (const auto& [partition, run] : runs_) {
      if (run.first_unacked_receipt != 0) receipt = std::min(receipt, run.first_unacked_receipt - 1);
    }
    return std::map<std::string, uint64_t>{{name_, receipt}};
  }

  // Queen cannot be asked about single messages, but once the group has run dry, none of the past is left.
  Result<bool> all_acknowledged(std::span<const Position>) override { return was_drained_; }

  Status close() override {
    const std::lock_guard lock(memory_->mutex);
    const bool leaves_receipts =
        (had_predecessors_ && !was_drained_) ||
        std::ranges::any_of(runs_, [](const auto& entry) { return entry.second.first_unacked_receipt != 0; });
    give_back(runs_, Clock::time_point::max());
    if (!has_read_ || destination_.empty() || leaves_receipts) return {};
    RETURN_IF_FAILED(register_->borrow());
    return register_->replace(name_, "");
  }

  Result<std::vector<Holder>> holders() override {
    const std::lock_guard lock(memory_->mutex);
    return predecessors_;
  }
  Status revoke(std::string_view) override { return {}; }
  Status adopt(std::string_view name) override {
    const std::lock_guard lock(memory_->mutex);
    std::erase_if(predecessors_, [&](const Holder& holder) { return holder.name == name; });
    return {};
  }
  Status forget(std::string_view) override { return {}; }

 private:
  // Frees the runs whose retry is due by `time`; at Clock::time_point::max(), all of them.
  void give_back(Runs& runs, Clock::time_point time) {
    const auto is_due = [&](const Runs::value_type& entry) {
      const QueenRun& run = entry.second;
      return time == Clock::time_point::max() ||
             (run.unsettled == 0 && run.retry_at && *run.retry_at <= time);
    };
    std::vector<queen::Ack> acks;
    for (const auto& entry : runs) {
      const QueenRun& run = entry.second;
      if (is_due(entry) && run.acked < run.deliveries.size())
        acks.push_back({&run.deliveries[run.acked], "retry"});
    }
    // If this fails, the lease is gone already or will run out by itself.
    std::ignore = queen::ack(*link_, subscription_.group, acks);
    std::erase_if(runs, is_due);
  }

  Result<std::unique_ptr<Batch>> to_batch(const std::shared_ptr<const queen::Popped>& popped) {
    auto batch = std::make_unique<Batch>();
    batch->storage = popped;
    batch->bytes = popped->bytes;
    const std::lock_guard lock(memory_->mutex);
    bool lost_a_lease = false;
    for (std::span rest(popped->deliveries); !rest.empty();) {
      const std::string partition(rest.front().partition_id);
      const auto end =
          std::ranges::find_if(rest, [&](const auto& next) { return next.partition_id != partition; });
      const std::span deliveries(rest.begin(), end);
      rest = rest.subspan(deliveries.size());
      // Its earlier copy may be running or stored under this same name, which only a new name can tell.
      lost_a_lease |= runs_.contains(partition);
      QueenRun& run = (lost_a_lease ? memory_->abandoned : runs_)[partition] =
          QueenRun{{.ends_at_dead_letter = true}, deliveries, popped, deliveries.size()};
      for (const queen::Delivery& delivery : deliveries)
        batch->inputs.push_back(to_input(delivery, run, batch->arena));
    }
    if (lost_a_lease) return link_->failure(Fault::fenced, "a lease has expired");
    return batch;
  }

  Input to_input(const queen::Delivery& delivery, QueenRun& run, Arena& arena) const {
    const auto hash = [](std::string_view text) { return XXH3_64bits(text.data(), text.size()); };
    const Position position{hash(delivery.partition_id) ^ hash(delivery.transaction_id), hash(delivery.id)};
    const auto failures = memory_->failures.find(position);
    return {.message = message_of(delivery.payload, subscription_.needs_body, arena),
            .id = delivery.transaction_id,
            .key = delivery.partition,
            .position = position,
            .failures = failures == memory_->failures.end() ? 0 : failures->second,
            .line = &run};
  }

  QueenRun& note(const Verdict& verdict, uint64_t receipt) {
    auto& run = static_cast<QueenRun&>(*verdict.input->line);
    --run.unsettled;
    if (verdict.kind == Verdict::Kind::hold) return run;
    if (verdict.kind == Verdict::Kind::retry) {
      memory_->failures[verdict.input->position] = verdict.failures;
      run.retry_at = Clock::now() + verdict.delay;
      return run;
    }
    memory_->failures.erase(verdict.input->position);
    if (run.first_unacked_receipt == 0) run.first_unacked_receipt = receipt;
    if (verdict.kind == Verdict::Kind::dead_letter) {
      run.dead_reason = verdict.reason;
    } else {
      ++run.finished;
    }
    return run;
  }

  Status commit(const Outbox& outputs, const std::set<QueenRun*>& runs) {
    queen::Items items;
    items.add(outputs, local_, epoch_);
    std::vector<queen::Ack> acks;
    for (const QueenRun* run : runs) run->add_acks(acks);
    Status committed = queen::transact(*link_, subscription_.group, acks, items);
    // A duplicate undoes it all without naming the item. Acking alone would lose the new ones.
    if (!committed)
      return committed.error().fault == Fault::rejected ? queen::push(*link_, items) : committed;
    for (QueenRun* run : runs) run->acked = run->finished;
    return {};
  }

  // Acks wait for the end of their run, which is the only form that works for old backlog.
  Status acknowledge(const std::set<QueenRun*>& runs) {
    std::vector<queen::Ack> acks;
    for (const QueenRun* run : runs) {
      run->add_acks(acks);
      if (run->dead_reason) acks.push_back({&run->deliveries[run->finished], "dlq", *run->dead_reason});
    }
    Status acked = queen::ack(*link_, subscription_.group, acks);
    if (!acked && acked.error().fault == Fault::rejected)
      acked = acknowledge_old_backlog(runs, acked.error());
    RETURN_IF_FAILED(acked);
    acks.clear();
    for (QueenRun* run : runs) {
      // Before 1.0, a dead letter does not end the lease of those behind it.
      if (run->dead_reason && run->finished + 1 < run->deliveries.size())
        acks.push_back({&run->deliveries[run->finished + 1], "retry"});
    }
    std::ignore = queen::ack(*link_, subscription_.group, acks);
    for (QueenRun* run : runs) {
      run->acked = run->finished;
      run->first_unacked_receipt = 0;
      if (run->retry_at) {
        run->shrink();
      } else {
        runs_.erase(runs_.find(run->deliveries.front().partition_id));
      }
    }
    return {};
  }

  // Queen cannot dead-letter old backlog, so that goes to a queue of its own, and is then completed.
  Status acknowledge_old_backlog(const std::set<QueenRun*>& runs, const Error& refusal) {
    memory_->single_pops = 2 * pop_count_max;
    for (const QueenRun* run : runs) {
      if (run->deliveries.size() > 1) return std::unexpected(refusal);
      if (!run->dead_reason) continue;
      const queen::Delivery& delivery = run->deliveries.front();
      queen::Items letter;
      letter.add(fmt::format("{}.dead.{}", subscription_.name, subscription_.group), delivery.partition,
                 delivery.id,
                 JsonObject().add("reason", *run->dead_reason).add("data", RawJson{delivery.payload}).text());
      RETURN_IF_FAILED(queen::push(*link_, letter));
      RETURN_IF_FAILED(queen::ack(*link_, subscription_.group, std::vector{queen::Ack{&delivery}}));
    }
    return {};
  }

  const std::shared_ptr<Link> link_;
  const std::shared_ptr<QueenMemory> memory_;
  const Subscription subscription_;
  const Destinations local_;
  std::string epoch_;
  std::string name_;
  std::string destination_;

  std::optional<QueenLock> lock_;
  std::optional<QueenRegister> register_;
  std::vector<Holder> predecessors_;
  bool had_predecessors_ = false;

  Runs runs_;
  uint64_t last_receipt_ = 0;
  std::map<std::string, Clock::time_point> renewals_;

  std::atomic<bool> has_read_ = false;
  bool was_drained_ = false;
  std::optional<uint64_t> depth_;
  Clock::time_point next_depth_;
};

}  // namespace

std::shared_ptr<QueenMemory> make_queen_memory() { return std::make_shared<QueenMemory>(); }

std::unique_ptr<Source> make_queen_source(std::shared_ptr<Link> link, std::shared_ptr<QueenMemory> memory,
                                          Subscription subscription, Destinations local) {
  return std::make_unique<QueenSource>(std::move(link), std::move(memory), std::move(subscription),
                                       std::move(local));
}

}  // namespace ackbridge::queue::remote
