#include "queue/store/write.h"

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "core/json_text.h"
#include "queue/payload/names.h"
#include "queue/store/ack_rules.h"
#include "queue/store/segment.h"

namespace ackbridge::queue {

struct WriteJob {
  struct Doubt {
    Ack* ack;
    int64_t partition;
    int64_t cursor;
  };

  bool atomic = false;
  std::vector<Append> appends;
  std::vector<AckSet> ack_sets;
  std::vector<Doubt> doubts;  // Unless empty, nothing of the job was committed.
  Transacted outcome;
  Status status;
};

namespace {

using Jobs = std::span<WriteJob* const>;

// Only acks that race for one cursor without its lease can keep finding it changed.
constexpr int stale_tries_max = 50;

Result<Append> to_append(PushItem item) {
  if (item.partition.empty()) item.partition = default_partition;
  if (!is_uuid(item.trace_id)) item.trace_id = {};
  RETURN_IF_FAILED(check_name("queue", item.queue));
  RETURN_IF_FAILED(check_name("partition", item.partition));
  RETURN_IF_FAILED(check_id("transactionId", item.transaction_id));
  if (item.payload.empty() || item.payload.contains(list_separator))
    return fail(Fault::rejected, "payload is not JSON");
  return Append{item};
}

// Plain acks are grouped by cursor and lease; those of a transaction by cursor alone.
std::vector<AckSet> to_ack_sets(const Transaction& request, bool atomic, std::span<Acked> results) {
  std::vector<AckSet> sets;
  std::map<std::tuple<std::string_view, std::string_view, std::string_view>, size_t> indexes;
  std::vector<std::string_view> named_leases(request.required_leases.begin(), request.required_leases.end());
  std::erase(named_leases, "");
  for (size_t index = 0; index < request.acks.size(); ++index) {
    const AckItem& item = request.acks[index];
    const std::string_view group = item.group.empty() ? queue_mode_group : item.group;
    const auto [place, is_new] =
        indexes.try_emplace({item.partition_id, group, atomic ? "" : item.lease_id}, sets.size());
    if (is_new) {
      const int64_t partition = check_name("consumerGroup", group) ? partition_number(item.partition_id) : 0;
      sets.push_back({{partition, std::string(partition == 0 ? "" : group)}});
    }
    AckSet& set = sets[place->second];
    set.acks.push_back({&item, &results[index]});
    if (!set.leases.empty() || item.lease_id.empty()) continue;
    set.leases = {item.lease_id};
    if (atomic) named_leases.push_back(item.lease_id);
  }
  std::ranges::sort(named_leases);
  named_leases.erase(std::ranges::unique(named_leases).begin(), named_leases.end());
  for (AckSet& set : sets) {
    if (set.leases.empty()) set.leases = named_leases;
  }
  return sets;
}

// One try at committing a group of jobs.
class Attempt {
 public:
  Attempt(Engine& engine, Jobs jobs) : engine_(engine), jobs_(jobs) {}

  Result<Committed> run() {
    RETURN_IF_FAILED(find_cursors());
    for (WriteJob* job : jobs_) {
      list_doubts(*job);
      if (job->doubts.empty()) add(*job);
    }
    for (const auto& [key, draft] : drafts_) {
      const Cursor& cursor = draft.cursor;
      if (!draft.must_write) continue;
      commit_.moves.push_back({cursor.queue_id, cursor.group_id, key.first, cursor.stamp,
                               draft.needs_live_lease, cursor.next, !cursor.is_open, cursor.failures,
                               cursor.failed_offset});
    }
    if (commit_.appends.empty() && commit_.moves.empty()) return Committed::yes;

    VALUE_OR_RETURN(committed, try_commit(engine_, commit_));
    for (auto& [key, draft] : drafts_) {
      if (committed != Committed::yes || !draft.must_write || !draft.cursor.is_open) continue;
      draft.cursor.stamp = commit_.stamp;
      engine_.open_batches.put(key, std::move(draft.cursor));
    }
    return committed;
  }

 private:
  Status find_cursors() {
    std::set<CursorKey> missing;
    for (const WriteJob* job : jobs_) {
      for (const AckSet& set : job->ack_sets) {
        if (auto cursor = engine_.open_batches.take(set.key)) drafts_[set.key] = {std::move(*cursor)};
        const auto found = drafts_.find(set.key);
        if (found == drafts_.end() || !is_plain(set, found->second.cursor)) missing.insert(set.key);
      }
    }
    return missing.empty() ? Status() : load({missing.begin(), missing.end()});
  }

  Status load(const std::vector<CursorKey>& keys) {
    Array wanted;
    for (const CursorKey& key : keys) {
      wanted.add(key.first, key.second);
      drafts_.erase(key);
    }
    VALUE_OR_RETURN(rows, engine_.database.call("load_cursors", {wanted}));
    std::vector<std::shared_ptr<Delivered>> delivered(keys.size());
    for (size_t index = 0; index < rows.count; ++index) {
      Row row = rows[index];
      const int64_t number = row.number() - 1;
      const int64_t partition = keys.at(number).first;
      auto& ids = delivered[number];
      if (!ids) ids = std::make_shared<Delivered>();
      const Cursor& cursor =
          drafts_[keys[number]].cursor = {row.number(), row.number(), row.number(), row.number(),
                                          row.number(), row.flag(),   row.flag(),   std::string(row.text()),
                                          row.number(), row.number(), row.number(), row.flag(),
                                          ids};
      const Segment segment{row.number(), row.number(), row.number(), row.text()};
      segment.for_each(cursor.next, cursor.end, [&](int64_t offset, std::string_view id, auto, auto) {
        ids->add(id.empty() ? message_uuid(partition, offset, segment.created_at).view() : id, offset);
      });
    }
    for (const auto& ids : delivered) {
      if (ids) ids->sort();
    }
    return {};
  }

  // An id that is not among the delivered ones is either finished or unknown, and clients tell those apart.
  void list_doubts(WriteJob& job) {
    for (AckSet& set : job.ack_sets) {
      const auto found = drafts_.find(set.key);
      if (found == drafts_.end() || !holds_lease(set, found->second.cursor)) continue;
      const Cursor& cursor = found->second.cursor;
      for (Ack& ack : set.acks) {
        const std::string_view id = ack.item->transaction_id;
        if (ack.was_sought || cursor.delivered->find(id, cursor.next) || id.empty() || !check_id("id", id))
          continue;
        ack.was_sought = true;
        job.doubts.push_back({&ack, set.key.first, cursor.next});
      }
    }
  }

  void add(WriteJob& job) {
    job.outcome.reason = {};
    job.outcome.error.clear();
    const size_t letters_before = commit_.dead_letters.size();
    std::vector<std::pair<Draft*, Draft>> undo;
    for (const AckSet& set : job.ack_sets) {
      const auto found = drafts_.find(set.key);
      Draft* const draft = found == drafts_.end() ? nullptr : &found->second;
      if (job.atomic && draft != nullptr) undo.emplace_back(draft, *draft);
      if (const auto letter = apply_acks(set, draft)) commit_.dead_letters.push_back(*letter);
    }
    if (!job.atomic || !is_refused(job)) return commit_.add(job.appends);
    for (auto& [draft, before] : undo | std::views::reverse) *draft = std::move(before);
    commit_.dead_letters.resize(letters_before);
  }

  static bool is_refused(WriteJob& job) {
    Transacted& outcome = job.outcome;
    const auto duplicate = std::ranges::find_if(job.appends, &Append::is_duplicate);
    const auto failed = std::ranges::find_if(outcome.acks, [](const Acked& acked) {
      return !acked.error.empty() && acked.error != ack_error::committed;
    });
    if (failed != outcome.acks.end()) {
      outcome.reason = "ack_rejected";
      outcome.error = fmt::format("QTXN ack {}: {}; transaction rolled back", failed - outcome.acks.begin(),
                                  failed->error);
    } else if (duplicate != job.appends.end()) {
      const PushItem& item = duplicate->item;
      outcome.reason = "duplicate";
      outcome.error = fmt::format("QDUP duplicate transactionId `{}` in {}/{}; transaction rolled back",
                                  printable(item.transaction_id), item.queue, item.partition);
    }
    return !outcome.reason.empty();
  }

  Engine& engine_;
  Jobs jobs_;
  std::map<CursorKey, Draft> drafts_;
  Commit commit_;
};

Status commit_together(Engine& engine, Jobs jobs) {
  for (int stale_tries = 0; stale_tries < stale_tries_max;) {
    VALUE_OR_RETURN(committed, Attempt(engine, jobs).run());
    if (committed == Committed::yes) return {};
    if (committed == Committed::is_stale) ++stale_tries;
  }
  return fail(Fault::outage, "other acks kept moving the cursor");
}

// Takes out the jobs that share no id. Whether a second push of an id is a duplicate depends on its
// queue's window and on the fate of the first, so it waits for the next commit.
std::vector<WriteJob*> take_compatible(std::vector<WriteJob*>& jobs) {
  if (jobs.size() == 1) return std::exchange(jobs, {});
  std::vector<WriteJob*> taken;
  std::unordered_set<uint64_t> ids;
  std::erase_if(jobs, [&](WriteJob* job) {
    bool clashes = false;
    for (const Append& append : job->appends) {
      if (append.id_hash != 0 && append.repeats == nullptr) clashes |= !ids.insert(append.id_hash).second;
    }
    if (clashes && !taken.empty()) return false;
    taken.push_back(job);
    return true;
  });
  return taken;
}

void write_all(Engine& engine, Jobs jobs) {
  for (std::vector<WriteJob*> left(jobs.begin(), jobs.end()); !left.empty();) {
    std::vector<WriteJob*> together = take_compatible(left);
    const Status status = commit_together(engine, together);
    const bool one_is_bad = !status && status.error().fault == Fault::rejected && together.size() > 1;
    if (!status && status.error().fault == Fault::outage) {
      together.insert(together.end(), left.begin(), left.end());
      left.clear();
    }
    for (WriteJob* job : together) job->status = one_is_bad ? commit_together(engine, {&job, 1}) : status;
  }
}

// On the job's own thread, since a search can take long and must not hold up the commits of others.
Status settle_doubts(Engine& engine, WriteJob& job) {
  Array wanted;
  for (const auto& [ack, partition, cursor] : job.doubts)
    wanted.add(partition, ack->item->transaction_id, cursor);
  VALUE_OR_RETURN(rows, engine.management.call("locate", {wanted}));
  for (size_t index = 0; index < rows.count; ++index)
    job.doubts.at(rows[index].number() - 1).ack->is_behind_cursor = true;
  job.doubts.clear();
  return {};
}

}  // namespace

Result<Transacted> write(Engine& engine, const Transaction& request, Atomicity atomicity) {
  WriteJob job{atomicity == Atomicity::all_or_nothing};
  size_t bytes = request.acks.size() * 16;
  job.appends.reserve(request.pushes.size());
  for (const PushItem& item : request.pushes) {
    VALUE_OR_RETURN(append, to_append(item));
    job.appends.push_back(append);
    bytes += item.payload.size() + item.transaction_id.size() + 64;
  }
  find_repeats(job.appends);
  job.outcome.acks.resize(request.acks.size());
  job.ack_sets = to_ack_sets(request, job.atomic, job.outcome.acks);

  while (true) {
    engine.writes.run(job, bytes, [&](Jobs jobs) { write_all(engine, jobs); });
    RETURN_IF_FAILED(job.status);
    if (job.doubts.empty()) break;
    RETURN_IF_FAILED(settle_doubts(engine, job));
  }
  if (!job.outcome.reason.empty()) return Transacted{job.outcome.reason, job.outcome.error};
  job.outcome.pushes.reserve(job.appends.size());
  for (const Append& append : job.appends) {
    const Append& stored = append.repeats != nullptr ? *append.repeats : append;
    job.outcome.pushes.push_back({append.repeats != nullptr || append.is_duplicate,
                                  message_uuid(stored.partition, stored.offset, stored.created_at),
                                  stored.offset});
  }
  return std::move(job.outcome);
}

}  // namespace ackbridge::queue
