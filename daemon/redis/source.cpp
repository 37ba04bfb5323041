#include "redis/source.h"

#include <algorithm>

#include "core/log.h"
#include "core/random.h"
#include "redis/entry.h"
#include "redis/lua.h"
#include "redis/reader.h"
#include "redis/transaction.h"

namespace ackbridge::redis {
namespace {

// Dead letters are one more slot, after the route's.
Destinations with_slot(Destinations destinations, const std::string& stream) {
  destinations.push_back({stream});
  return destinations;
}

class StreamSource final : public Source {
 public:
  StreamSource(const std::shared_ptr<Server>& server, const Subscription& subscription,
               const Destinations& local)
      : server_(server),
        group_(server, subscription, Link::Kind::pinned),
        reader_(server, group_, lines_, lots_),
        committing_(server, subscription.name, Link::Kind::pinned),
        transaction_(with_slot(local, subscription_.dead_letter_stream), group_.ledger),
        dead_letter_slot_(local.size()),
        dead_letter_encoder_(make_encoder({subscription_.dead_letter_stream})) {}

  Result<Tenure> open(std::string_view name, std::string_view destination) override {
    group_.name = name;
    // Across brokers it is not Redis that bounds the rate, and a keyed route parks entries of its reads.
    if (destination.empty() && !subscription_.key_of) reader_.use_lots();
    for (Link* link : {&committing_, &reader_.waiting_link(), &group_.link})
      RETURN_IF_FAILED(link->connect());
    const std::string incarnation = group_.link.connection().incarnation;
    if (committing_.connection().incarnation != incarnation) {
      return committing_.explain({Fault::outage, "the server changed while connecting"});
    }
    RETURN_IF_FAILED(vet_stream(group_.link, subscription_.name));

    Arena arena;
    const std::string known = server_->known_epoch(group_.prefix);
    const std::string token = random_token();
    const char* start = subscription_.start_at_newest && known.empty() ? "$" : "0";
    VALUE_OR_RETURN(reply, group_.call(group_.script_with_lines(lua::open).with(
                                           start, token, subscription_.lease.count(), destination),
                                       arena));
    Tenure tenure{std::string(reply[0].text()), std::string(reply[1].text()), incarnation};
    if (tenure.former_epochs.empty() && known != tenure.epoch) tenure.former_epochs = known;
    server_->remember_epoch(group_.prefix, tenure.epoch);
    if (reply[2].integer() == 1 && !tenure.former_epochs.empty()) {
      log::warn("route `{}`: group `{}` of stream `{}` was gone; it starts again at the oldest entry",
                subscription_.route, subscription_.group, subscription_.name);
    }
    // Receipts are found by the epoch, so a failover should not forget it. A source goes on without replicas.
    if (tenure.epoch == token) std::ignore = group_.link.confirm();
    RETURN_IF_FAILED(group_.audit(arena));
    return tenure;
  }

  Result<bool> lead() override {
    if (!subscription_.key_of) return true;
    Arena arena;
    VALUE_OR_RETURN(reply, group_.call(group_.script(lua::lead), arena));
    return is_leading_ = reply.integer() == 1;
  }

  Status revoke(std::string_view name) override { return group_.call(group_.script(lua::revoke).with(name)); }

  Status adopt(std::string_view name) override {
    reader_.expect_adopted();
    lines_.look_soon();
    while (true) {
      Arena arena;
      VALUE_OR_RETURN(reply, group_.call(group_.script_with_lines(lua::adopt).with(name), arena));
      if (reply[0].integer() == 0) return {};
      group_.vanished_pending += reply[1].integer();
    }
  }

  Result<std::unique_ptr<Batch>> read(size_t count_max, size_t bytes_max, Millis wait) override {
    if (subscription_.key_of && !is_leading_) {
      VALUE_OR_RETURN(leads, lead());
      if (!leads)
        return fail(Fault::fenced, "another consumer holds the lock of stream `{}`", subscription_.name);
    }
    VALUE_OR_RETURN(batch, reader_.read(count_max, bytes_max, wait));
    unsettled_ += std::ranges::count(batch->inputs, false,
                                     [](const Input& input) { return is_replay(input.position); });
    return std::move(batch);
  }

  Status close() override { return group_.call(group_.script(lua::close)); }

  Status settle(const Settlement& settlement) override {
    const auto finished = lots_.finished_by(settlement.verdicts);
    Command lots;
    for (const Lots::Lot& lot : finished) lots.add(lot.number, lot.unsettled);
    Command acks;
    Command replay_acks;
    Command waits;
    int64_t settled = 0;
    dead_letters_.clear();
    for (const Verdict& verdict : settlement.verdicts) {
      const Input& input = *verdict.input;
      const bool replayed = is_replay(input.position);
      if (!replayed) ++settled;
      if (verdict.kind == Verdict::Kind::retry) {
        waits.add(id_of(input.position), Lines::tag_of(input), verdict.failures, verdict.delay.count());
      } else if (verdict.kind == Verdict::Kind::hold) {
        waits.add(id_of(input.position), Lines::tag_of(input), input.failures, "");
      } else {
        if (verdict.kind == Verdict::Kind::dead_letter) RETURN_IF_FAILED(add_dead_letter(verdict));
        if (std::ranges::any_of(finished, [&](const Lots::Lot& lot) { return lot.holds(&input); })) continue;
        replayed ? replay_acks.add(id_of(input.position)) : acks.add(input.id);
      }
    }
    if (settlement.outputs != nullptr && !settlement.outputs->empty()) transaction_.add(*settlement.outputs);
    if (!dead_letters_.empty()) transaction_.add(dead_letters_);

    // Without entries to add there is no MULTI, which a full server may refuse.
    const bool adds = !transaction_.empty();
    Script script = waits.size() == 0 ? group_.script(lua::settle) : group_.script_with_lines(lua::settle);
    script.with(adds ? 1 : 0, settlement.receipt, unsettled_.load(), finished.size(), acks.size(),
                replay_acks.size(), lots, acks, replay_acks, waits);
    const std::scoped_lock lock(committing_mutex_);
    RETURN_IF_FAILED(adds ? transaction_.commit(committing_, std::move(script))
                          : committing_.call(script.command()));
    unsettled_ -= settled;
    lines_.settle(settlement.verdicts);
    lots_.settle(settlement.verdicts);
    return {};
  }

  Status renew() override {
    RETURN_IF_FAILED(group_.call(group_.script(lua::renew).with(subscription_.lease.count())));
    // A server with a `timeout` would close the committer's connection while the stream is quiet.
    const std::unique_lock lock(committing_mutex_, std::try_to_lock);
    return lock ? committing_.call(Command("PING")) : Status();
  }

  Result<std::vector<Holder>> holders() override {
    Arena arena;
    VALUE_OR_RETURN(
        reply, group_.call(group_.script_with_lines(lua::holders).with(subscription_.lease.count()), arena));
    std::vector<Holder> holders;
    for (const Reply row : reply.elements()) {
      holders.push_back({std::string(row[0].text()), row[1].integer() == 1, row[2].integer() == 1,
                         std::string(row[3].text())});
    }
    return holders;
  }

  Result<Backlog> survey() override {
    Arena arena;
    if (subscription_.trim_consumed) RETURN_IF_FAILED(group_.call(group_.script(lua::trim)));
    RETURN_IF_FAILED(group_.audit(arena));
    VALUE_OR_RETURN(backlog, group_.backlog());
    backlog.vanished = group_.report_vanished();
    return backlog;
  }

  Result<std::map<std::string, uint64_t>> progress() override {
    Arena arena;
    VALUE_OR_RETURN(ledger, group_.call(Command("HGETALL", group_.ledger), arena));
    std::map<std::string, uint64_t> progress;
    for (size_t at = 0; at < ledger.elements().size(); at += 2) {
      const std::string_view field = ledger[at].text();
      if (!field.starts_with(progress_prefix)) continue;
      progress.emplace(field.substr(progress_prefix.size()), to_number(ledger[at + 1].text()));
    }
    return progress;
  }

  Status forget(std::string_view name) override {
    return group_.call(Command("HDEL", group_.ledger, std::string(progress_prefix).append(name)));
  }

  Result<bool> all_acknowledged(std::span<const Position> positions) override {
    while (!positions.empty()) {
      const auto chunk = positions.first(std::min<size_t>(positions.size(), 1000));
      positions = positions.subspan(chunk.size());
      Script script = group_.script(lua::acknowledged);
      for (const Position position : chunk) script.with(id_of(position));
      Arena arena;
      VALUE_OR_RETURN(reply, group_.call(script, arena));
      if (reply.integer() == 0) return false;
    }
    return true;
  }

 private:
  static constexpr std::string_view progress_prefix = "progress:";

  Status add_dead_letter(const Verdict& verdict) {
    const std::string attempts = std::to_string(verdict.failures);
    const auto fields = dead_letter_fields(*verdict.input, verdict.reason, subscription_.route, attempts);
    return dead_letters_.add({.slot = dead_letter_slot_, .message = {.entry = fields}},
                             *dead_letter_encoder_);
  }

  std::shared_ptr<Server> server_;
  Group group_;
  const Subscription& subscription_ = group_.subscription;
  Lines lines_;
  Lots lots_;
  std::atomic<int64_t> unsettled_ = 0;  // Of the stream itself.

  Reader reader_;
  bool is_leading_ = false;

  std::mutex committing_mutex_;
  Link committing_;
  Transaction transaction_;
  uint32_t dead_letter_slot_;
  std::unique_ptr<Encoder> dead_letter_encoder_;
  Outbox dead_letters_;
};

}  // namespace

std::unique_ptr<Source> make_source(const std::shared_ptr<Server>& server, const Subscription& subscription,
                                    const Destinations& local) {
  return std::make_unique<StreamSource>(server, subscription, local);
}

}  // namespace ackbridge::redis
