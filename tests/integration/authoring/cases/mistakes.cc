// Code that must not compile, each beside a twin that must. -DTYPES turns on the mistakes that every
// compiler refuses, and -DTYPESTATE those that only Clang does. A marked line must be blamed, with the
// words that follow its mark.
#include <ackbridge/ackbridge.hpp>

struct Event { int id; };
struct Alarm { int id; };
struct Stranger { int id; };
struct Outsider { int id; };
struct Meta { int task; };
struct OtherMeta { int task; };
struct Tagged { using Headers = Meta; int id; };
struct AlsoTagged { using Headers = Meta; int id; };
using Events = ab::Slot<"events", Event, Alarm, Tagged, AlsoTagged>;
using Out = ab::Out<Events>;

void slot_admits_its_types(Out out) {
#ifdef TYPES
  out.publish(Stranger{});  // types: this slot does not admit this type
#else
  out.publish(Alarm{});
#endif
}

void transaction_admits_the_same(Out out) {
  auto txn = out.transaction();
#ifdef TYPES
  txn.publish(Outsider{});  // types: this slot does not admit this type
#else
  txn.publish(Alarm{});
#endif
  std::move(txn).commit();
}

void message_needs_its_headers(Out out) {
  auto txn = out.transaction();
#ifdef TYPES
  out.publish(Tagged{});  // types: this type declares a header contract
  txn.publish(AlsoTagged{});  // types: this type declares a header contract
  out.publish(Tagged{}, OtherMeta{});  // types: no matching
#else
  out.publish(Tagged{}, Meta{});
  txn.publish(AlsoTagged{}, Meta{});
#endif
  std::move(txn).commit();
}

#ifdef TYPES
struct Nested { Meta inner; };
struct Listed { std::vector<int> tasks; };
struct Renamed { static constexpr ab::Rename renames[] = {{"tsak", "x-task"}}; int task; };
#else
struct Nested { int inner; };
struct Listed { std::optional<int> tasks; };
struct Renamed { static constexpr ab::Rename renames[] = {{"task", "x-task"}}; int task; };
#endif
struct ListedOut { using Headers = Listed; };

ab::Outcome reads_nested(const Event&, ab::Headers<Nested>) { return ab::ack(); }
AB_HANDLER(reads_nested);  // types: a header contract is flat

void writes_listed(ab::Out<ab::Slot<"listed", ListedOut>> out) {
  out.publish(ListedOut{}, Listed{});  // types: a header contract is flat
}

void renames_a_field(const ab::Context& context) {
  ab::Headers<Renamed>::from_context(context);  // types: names a field that this struct does not have
}

void transaction_is_move_only(Out out) {
  auto txn = out.transaction();
#ifdef TYPES
  auto other = txn;  // types: deleted
#else
  auto other = std::move(txn);
#endif
  std::move(other).commit();
}

void settling_consumes(Out out) {
  auto first = out.transaction();
  auto second = out.transaction();
#ifdef TYPES
  first.commit();  // types: 'this' argument
  second.abort();  // types: 'this' argument
#else
  std::move(first).commit();
  std::move(second).abort();
#endif
}

void scoped_is_settled_by_its_verdict(Out out) {
  out.transaction([](ab::ScopedTransaction<Events>& txn) {
    txn.publish(Event{});
#ifdef TYPES
    std::move(txn).commit();  // types: member named 'commit'
    auto kept = std::move(txn);  // types: deleted
#endif
    return ab::Settle::commit;
  });
#ifdef TYPES
  out.transaction([](auto&) {});  // types: returns ab::Settle::commit or ab::Settle::abort
#else
  out.transaction([](auto&) { return ab::Settle::abort; });
#endif
}

void commits_once(Out out) {
  auto txn = out.transaction();
  std::move(txn).commit();
#ifdef TYPESTATE
  std::move(txn).commit();  // typestate: invalid invocation of method 'commit'
#else
  out.transaction().commit();
#endif
}

void commits_or_aborts(Out out) {
  auto txn = out.transaction();
#ifdef TYPESTATE
  std::move(txn).commit();
#endif
  std::move(txn).abort();  // typestate: invalid invocation of method 'abort'
}

void publishes_before_the_commit(Out out) {
  auto txn = out.transaction();
#ifdef TYPESTATE
  std::move(txn).commit();
  txn.publish(Event{});  // typestate: invalid invocation of method 'publish
#else
  txn.publish(Event{});
  std::move(txn).commit();
#endif
}

void publishes_before_the_abort(Out out) {
  auto txn = out.transaction();
#ifdef TYPESTATE
  std::move(txn).abort();
  txn.publish(Tagged{}, Meta{});  // typestate: invalid invocation of method 'publish
#else
  txn.publish(Tagged{}, Meta{});
  std::move(txn).abort();
#endif
}

void publishes_to_the_new_owner(Out out) {
  auto txn = out.transaction();
  auto owner = std::move(txn);
#ifdef TYPESTATE
  txn.publish(Event{});  // typestate: invalid invocation of method 'publish
#else
  owner.publish(Event{});
#endif
  std::move(owner).commit();
}

// Sound code that the analysis must let through.
void reuses_a_variable(Out out, int count) {
  auto txn = out.transaction();
  for (int id = 0; id < count; ++id) {
    txn.publish(Event{id});
    if (id % 100 != 99) continue;
    std::move(txn).commit();
    txn = out.transaction();
  }
  std::move(txn).commit();
}

void fill(ab::Transaction<Events>& txn) { txn.publish(Event{}); }
void finish(ab::Transaction<Events> txn) { std::move(txn).commit(); }

void passes_it_on(Out out) {
  auto txn = out.transaction();
  fill(txn);
  finish(std::move(txn));
}
