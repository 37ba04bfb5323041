#include "redis/source.h"

#include "core/random.h"
#include "redis/lua.h"
#include "redis/reader.h"
#include "redis/transaction.h"

namespace ackbridge::redis {
namespace {

Subscription with_dead_letters(Subscription subscription) {
  if (subscription.dead_letter_stream.empty()) {
    subscription.dead_letter_stream = subscription.name + ":dead:" + subscription.group;
  }
  return subscription;
}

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
        group_(server, with_dead_letters(subscription)),
        reader_(server, group_, lines_),
        committing_(server, subscription.name, Link::Kind::pinned),
        transaction_(with_slot(local, subscription_.dead_letter_stream), group_.ledger),
        dead_letter_slot_(local.size()),
        dead_letter_encoder_(make_encoder({subscription_.dead_letter_stream})) {}

  Result<Tenure> open(std::string_view name, std::string_view destination) override {
    group_.name = name;
    // Before the incarnation is read: should the server change in between, these connections are dead.
    RETURN_IF_FAILED(committing_.connect());
    RETURN_IF_FAILED(reader_.connect());
    RETURN_IF_FAILED(vet_stream(group_.link, subscription_.name));
    Arena arena;
    VALUE_OR_RETURN(process, group_.call(Command("INFO", "server"), arena));
    VALUE_OR_RETURN(history, group_.call(Command("INFO", "replication"), arena));

    const std::string known = server_->known_epoch(group_.prefix);
    const char* start = subscription_.start_at_newest && known.empty() ? "$" : "0";
    VALUE_OR_RETURN(reply, group_.call(group_.script_with_lines(lua::open).with(
                                           start, random_token(), subscription_.lease.count(), destination),
                                       arena));
    Tenure tenure{std::string(reply[0].text()), std::string(reply[1].text()),
                  fmt::format("{}-{}", info_value(process.text(), "run_id"),
                              info_value(history.text(), "master_replid"))};
    if (tenure.former_epoch.empty() && known != tenure.epoch) tenure.former_epoch = known;
    server_->remember_epoch(group_.prefix, tenure.epoch);
    if (reply[2].integer() == 1 && !tenure.former_epoch.empty()) {
      log::warn("route `{}`: group `{}` of stream `{}` was gone; it starts again at the oldest entry",
                subscription_.route, subscription_.group, subscription_.name);
    }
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
      group_.count_vanished(reply[1].integer(), "pending");
    }
  }

  Result<std::unique_ptr<Batch>> read(size_t count_max, size_t bytes_max, Millis wait) override {
    if (subscription_.key_of && !is_leading_) {
      VALUE_OR_RETURN(leads, lead());
      if (!leads)
        return fail(Fault::fenced, "another consumer holds the lock of stream `{}`", subscription_.name);
    }
    VALUE_OR_RETURN(batch, reader_.read(count_max, bytes_max, wait));
    unsettled_ += std::ssize(batch->inputs);
    return std::move(batch);
  }

  Status close() override { return group_.call(group_.script(lua::close)); }

  Status settle(const Settlement& settlement) override {
    Command acks;
    Command waits;
    dead_letters_.clear();
    for (const Verdict& verdict : settlement.verdicts) {
      const Input& input = *verdict.input;
      if (verdict.kind == Verdict::Kind::retry) {
        waits.add(input.id, Lines::tag_of(input), verdict.failures, verdict.delay.count());
      } else if (verdict.kind == Verdict::Kind::hold) {
        waits.add(input.id, Lines::tag_of(input), input.failures, "");
      } else {
        if (verdict.kind == Verdict::Kind::dead_letter) RETURN_IF_FAILED(add_dead_letter(verdict));
        acks.add(input.id);
      }
    }
    if (settlement.outputs != nullptr && !settlement.outputs->empty()) transaction_.add(*settlement.outputs);
    if (!dead_letters_.empty()) transaction_.add(dead_letters_);

    // Without entries to add there is no MULTI, which a full server may refuse.
    const bool adds = !transaction_.empty();
    Script script = waits.size() == 0 ? group_.script(lua::settle) : group_.script_with_lines(lua::settle);
    script.with(adds ? 1 : 0, settlement.receipt, unsettled_.load(), acks.size(), acks, waits);
    const std::scoped_lock lock(committing_mutex_);
    RETURN_IF_FAILED(adds ? transaction_.commit(committing_, std::move(script))
                          : committing_.call(script.command()));
    unsettled_ -= std::ssize(settlement.verdicts);
    lines_.settle(settlement.verdicts);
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
    VALUE_OR_RETURN(position, group_.call(group_.script(lua::position), arena));
    Backlog backlog{.pending = static_cast<uint64_t>(position[1].integer())};
    if (position[2].is(Reply::Type::integer)) backlog.lag = position[2].integer();
    // A dead-letter stream that is unusable stops the route only when there is a dead letter.
    const std::scoped_lock lock(group_.link_mutex);
    VALUE_OR_RETURN(length, group_.link.ask(Command("XLEN", subscription_.dead_letter_stream), arena));
    backlog.dead_letters = length.integer();
    backlog.vanished = group_.vanished.exchange(0);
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
      for (const Position position : chunk) script.with(fmt::format("{}-{}", position.high, position.low));
      Arena arena;
      VALUE_OR_RETURN(reply, group_.call(script, arena));
      if (reply.integer() == 0) return false;
    }
    return true;
  }

 private:
  static constexpr std::string_view progress_prefix = "progress:";

  Status add_dead_letter(const Verdict& verdict) {
    const Input& input = *verdict.input;
    const std::string attempts = std::to_string(verdict.failures);
    std::vector fields(input.message.entry.begin(), input.message.entry.end());
    fields.insert(fields.end(),
                  {Field{"dead:reason", verdict.reason}, Field{"dead:route", subscription_.route},
                   Field{"dead:id", input.id}, Field{"dead:attempts", attempts}});
    return dead_letters_.add({.slot = dead_letter_slot_, .message = {.entry = fields}},
                             *dead_letter_encoder_);
  }

  std::shared_ptr<Server> server_;
  Group group_;
  const Subscription& subscription_ = group_.subscription;
  Lines lines_;
  std::atomic<int64_t> unsettled_ = 0;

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
