#include "faults/runner/faults.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/wrong_clock/environment.h"

namespace ackbridge::faults {
namespace {

using namespace std::chrono_literals;
using std::this_thread::sleep_for;
using test::eventually;
using test::Proxy;
using test::Trap;
using Kind = Trap::Kind;

// Of what a daemon sends, only a commit holds a body.
constexpr auto commit_marker = R"({"n":)";

Host& either_host(Strike& strike) {
  return strike.dice.one_in(2) ? strike.world.source() : strike.world.destination();
}

// The daemons reach a Sentinel's servers directly.
Proxy& either_link(Strike& strike) {
  Host& host = either_host(strike);
  Host& other = &host == &strike.world.source() ? strike.world.destination() : strike.world.source();
  return (host.sentinel ? other : host).site->proxy();
}

// Of two hosts, one that `has` holds for.
template <class Has>
Host& host_that(Strike& strike, const Has& has) {
  Host& host = either_host(strike);
  if (has(host)) return host;
  return has(strike.world.source()) ? strike.world.source() : strike.world.destination();
}

test::Daemon& any_daemon(Strike& strike) {
  auto& daemons = strike.world.daemons();
  return daemons[strike.dice.between(1, static_cast<int>(daemons.size())) - 1];
}

// A trap that lasts as long as this object.
class Snare {
 public:
  Snare(Proxy& proxy, Trap trap) : proxy_(proxy) { proxy.arm(std::move(trap)); }
  Snare(const Snare&) = delete;
  Snare& operator=(const Snare&) = delete;

  ~Snare() {
    proxy_.release();
    std::ignore = eventually([&] { return !proxy_.has_late_request(); });
  }

  [[nodiscard]] bool caught() const {
    return eventually(5s, [&] { return proxy_.sprung(); });
  }

 private:
  Proxy& proxy_;
};

// Half of the time a commit, otherwise whatever comes: a read, an ack, a renewal or a step of a takeover.
Snare snare_request(Strike& strike, Kind kind, std::function<void()> when_sprung = {}) {
  if (strike.dice.one_in(2) && !strike.world.destination().sentinel) {
    return {strike.world.destination().site->proxy(), {kind, commit_marker, 0, std::move(when_sprung)}};
  }
  Proxy& link = either_link(strike);
  return {link, {kind, "", strike.dice.between(0, 12), std::move(when_sprung)}};
}

std::function<void()> killing(World& world) {
  return [&world] { world.signal_all(SIGKILL); };
}

// Leaves every daemon dead, with outputs stored and their inputs unacknowledged if the brokers differ.
bool die_after_commit(World& world, const std::function<void()>& provoke = [] {}) {
  const Snare snare(world.destination().site->proxy(), {Kind::drop_reply, commit_marker, 0, killing(world)});
  provoke();
  const bool caught = snare.caught();
  world.kill_all();
  return caught;
}

bool kill(Strike& strike) {
  sleep_for(strike.dice.millis(0, 40));
  auto& daemon = any_daemon(strike);
  const bool was_running = daemon.process().running();
  daemon.kill();
  return was_running;
}

bool terminate(Strike& strike) {
  auto& daemon = any_daemon(strike);
  daemon.wait_ready();
  if (daemon.stop() != 0) throw std::runtime_error("SIGTERM did not end a daemon with status 0");
  daemon.start();
  return true;
}

bool reload(Strike& strike) {
  auto& daemon = any_daemon(strike);
  daemon.wait_ready();
  daemon.configure(strike.world.edited_config());
  daemon.process().signal(SIGHUP);
  sleep_for(strike.dice.millis(0, 200));
  return true;
}

bool kill_at_step(Strike& strike) {
  const auto kind = strike.dice.pick<Kind>({Kind::drop_reply, Kind::cut_request});
  const bool caught = snare_request(strike, kind, killing(strike.world)).caught();
  strike.world.kill_all();
  return caught;
}

bool kill_with_late_request(Strike& strike) {
  const auto snare = snare_request(strike, Kind::late_request, killing(strike.world));
  const bool caught = snare.caught();
  strike.world.kill_all();
  strike.world.revive();
  strike.meanwhile();
  // After the takeover, or at any step of it.
  if (strike.dice.one_in(3)) {
    sleep_for(strike.dice.millis(0, 200));
  } else {
    strike.world.await_flow();
  }
  return caught;
}

bool stay_down(Strike& strike) {
  const bool caught = die_after_commit(strike.world);
  strike.meanwhile();
  sleep_for(strike.world.lease() + strike.world.grace() * 3 / 2);
  return caught;
}

bool freeze(Strike& strike) {
  World& world = strike.world;
  const auto& frozen = any_daemon(strike);
  frozen.process().signal(SIGSTOP);
  if (world.daemons().size() == 1) world.stand_in();
  strike.meanwhile();
  sleep_for(world.lease() + strike.dice.millis(0, 700));
  frozen.process().signal(SIGCONT);
  sleep_for(strike.dice.millis(0, 100));
  return true;
}

// The frozen daemons' commit is held until their successor has died somewhere in its takeover.
bool freeze_and_lose_successor(Strike& strike) {
  World& world = strike.world;
  Proxy& held_link = world.destination().site->proxy();
  const Snare held(held_link, {Kind::stall_request, commit_marker, 0, [&] { world.signal_all(SIGSTOP); }});
  bool caught = held.caught();
  world.signal_all(SIGSTOP);
  sleep_for(world.lease());

  const auto& successor = world.stand_in().process();
  const Snare step(either_link(strike),
                   {Kind::cut_request, "", strike.dice.between(2, 30), [&] { successor.signal(SIGKILL); }});
  caught &= step.caught();
  world.signal_all(SIGCONT);
  return caught;
}

bool drop_reply(Strike& strike) { return snare_request(strike, Kind::drop_reply).caught(); }
bool cut_request(Strike& strike) { return snare_request(strike, Kind::cut_request).caught(); }

bool hold_request(Strike& strike, Kind kind) {
  const auto snare = snare_request(strike, kind);
  const bool caught = snare.caught();
  strike.meanwhile();
  sleep_for(strike.dice.millis(0, 1200));
  return caught;
}

bool late_request(Strike& strike) { return hold_request(strike, Kind::late_request); }
bool stall_request(Strike& strike) { return hold_request(strike, Kind::stall_request); }

bool cut_links(Strike& strike) {
  either_link(strike).cut();
  return true;
}

bool stall_links(Strike& strike) {
  Proxy& link = either_link(strike);
  link.stall(true);
  strike.meanwhile();
  sleep_for(strike.dice.millis(100, 1200));
  link.stall(false);
  return true;
}

bool restart_redis(Strike& strike) {
  auto& redis = *host_that(strike, [](const Host& host) { return host.redis != nullptr; }).redis;
  const auto lock = strike.world.hold_producer();
  redis.kill();
  redis.start();
  return true;
}

bool crash_postgres(Strike& strike) {
  auto& postgres = *host_that(strike, [](const Host& host) { return host.postgres != nullptr; }).postgres;
  const auto lock = strike.world.hold_producer();
  postgres.crash();
  postgres.start();
  return true;
}

bool kill_far_daemon(Strike& strike) {
  auto& far = *host_that(strike, [](const Host& host) { return host.postgres != nullptr; }).site->server();
  const auto lock = strike.world.hold_producer();
  far.kill();
  far.start();
  far.wait_ready();
  return true;
}

// Gives the daemons work for the time in which the producer is held.
void build_backlog(World& world, const std::function<void()>& then) {
  world.signal_all(SIGSTOP);
  world.produce(3'000);
  then();
  world.signal_all(SIGCONT);
}

// The old primary takes with it what the daemons did in its last moments, but no input.
bool fail_over(Strike& strike) {
  auto& group = *host_that(strike, [](const Host& host) { return host.sentinel != nullptr; }).sentinel;
  // A daemon waits for a replica only once it has seen one.
  for (const auto& daemon : strike.world.daemons()) daemon.wait_ready();
  const auto lock = strike.world.hold_producer();
  build_backlog(strike.world, [&] {
    group.await_replica();
    group.cut_off_replica();
  });
  sleep_for(strike.dice.millis(0, 200));
  if (strike.dice.one_in(2)) any_daemon(strike).kill();
  group.fail_over();
  return true;
}

bool fill_redis(Strike& strike) {
  auto& redis = *host_that(strike, [](const Host& host) { return host.redis != nullptr; }).redis;
  const auto lock = strike.world.hold_producer();
  build_backlog(strike.world, [&] {
    // Up to a limit that strikes in the middle of the backlog.
    const auto used = used_memory(redis);
    redis.call(
        {"CONFIG", "SET", "maxmemory", std::to_string(used + strike.dice.between(-2'000'000, 100'000) / 4)});
  });
  strike.meanwhile();
  sleep_for(strike.dice.millis(100, 500));
  redis.call({"CONFIG", "SET", "maxmemory", "0"});
  return true;
}

bool wrong_type(Strike& strike) {
  auto& redis = strike.world.destination().redis->client();
  const auto key = strike.world.outlet().name;
  if (redis.call({"EXISTS", key}).integer == 0) return false;
  redis.pipeline({{"MULTI"}, {"RENAME", key, "aside"}, {"SET", key, "x"}, {"EXEC"}});
  strike.meanwhile();
  sleep_for(strike.dice.millis(100, 500));
  redis.call({"RENAME", "aside", key});
  return true;
}

// The daemon may follow the edit or refuse it; the checker reads every destination that there has been.
bool edit_destination(Strike& strike) {
  World& world = strike.world;
  const bool caught = die_after_commit(world);
  world.move_outlet(strike.dice.one_in(2) ? world.destination() : world.add_host(world.destination().kind));
  const auto& daemon = world.stand_in();
  const auto refuses = [&] {
    return daemon.process().errors().contains("no longer the route's destination");
  };
  if (!eventually([&] { return refuses() || daemon.metric("ackbridge_messages_total") > 0; })) {
    throw std::runtime_error("a daemon neither followed nor refused an edited destination");
  }
  if (refuses()) world.restore_outlet();
  return caught;
}

// The new stream's first entry has the id that an open receipt names.
bool remake_stream(Strike& strike) {
  World& world = strike.world;
  const auto lock = world.hold_producer();
  // Only a plain input is sure to be stored by the first commit.
  while (!world.next_input_is_plain()) world.produce(1);
  world.await_drained();
  auto& redis = world.source().redis->client();
  std::string id;
  if (!die_after_commit(world, [&] { id = redis.add("in", {{"_payload", world.next_input().body}}); }))
    return false;
  redis.call({"DEL", "in"});
  redis.call({"XADD", "in", id, "_payload", world.next_input().body});
  return true;
}

bool wrong_clock(Strike& strike) {
  auto& daemon = any_daemon(strike);
  daemon.kill();
  const int hours = strike.dice.pick<int>({-24 * 400, -2, 2, 24 * 400});
  daemon.start(test::wrong_clock_environment(std::chrono::hours(hours)));
  return true;
}

bool involves(const Course& course, std::string_view kind) {
  return course.source == kind || course.destination == kind;
}

bool always(const Course&) { return true; }
bool any_link(const Course& course) {
  return course.source != "sentinel" || course.destination != "sentinel";
}
bool commit_link(const Course& course) { return course.destination != "sentinel"; }
bool any_stream(const Course& course) { return involves(course, "stream"); }
bool any_far(const Course& course) { return involves(course, "remote") || involves(course, "queen"); }
bool any_queue(const Course& course) { return involves(course, "queue") || any_far(course); }
bool any_sentinel(const Course& course) { return involves(course, "sentinel"); }
bool to_stream(const Course& course) { return course.destination == "stream"; }
bool from_stream(const Course& course) { return course.source == "stream" && commit_link(course); }
// Outside the guarantee: a failover may forget acks whose receipts stayed behind at the old destination.
bool guards_edits(const Course& course) { return !any_sentinel(course); }

}  // namespace

const std::vector<Fault>& all_faults() {
  using enum Fault::Span;
  static const std::vector<Fault> all{
      {"kill", "SIGKILL of one daemon at a random moment", brief, 4, always, kill},
      {"kill-at-step", "SIGKILL just before or after a read, commit or ack", alone, 5, any_link,
       kill_at_step},
      {"kill-late", "SIGKILL, and its last request arrives after the restart", lasting, 3, any_link,
       kill_with_late_request},
      {"terminate", "SIGTERM in mid-flow", alone, 1, always, terminate},
      {"reload", "SIGHUP after an edit of the route", alone, 1, always, reload},
      {"stay-down", "down between commit and ack for longer than lease and grace", lasting, 1, commit_link,
       stay_down},
      {"freeze", "SIGSTOP past the lease, a takeover, SIGCONT", lasting, 2, always, freeze},
      {"lose-successor", "the same in mid-commit, and the successor dies while it takes over", alone, 2,
       commit_link, freeze_and_lose_successor},
      {"drop-reply", "a request is carried out, and its reply lost", alone, 3, any_link, drop_reply},
      {"cut-request", "a connection breaks in mid-request", alone, 2, any_link, cut_request},
      {"late-request", "a request arrives after its connection broke", lasting, 2, any_link, late_request},
      {"stall-request", "one request hangs silently, then goes on", lasting, 2, any_link, stall_request},
      {"cut-links", "every connection to a broker breaks", brief, 2, any_link, cut_links},
      {"stall-links", "every connection to a broker hangs silently", lasting, 1, any_link, stall_links},
      {"restart-redis", "Redis is killed, and restarts from its append-only file", brief, 2, any_stream,
       restart_redis},
      {"crash-postgres", "PostgreSQL crashes and recovers", brief, 2, any_queue, crash_postgres},
      {"kill-far", "SIGKILL of the daemon that serves a remote queue", brief, 2, any_far, kill_far_daemon},
      {"fail-over", "Sentinel promotes a replica that lacks the latest writes", alone, 6, any_sentinel,
       fail_over},
      {"full-redis", "Redis reaches maxmemory", lasting, 1, any_stream, fill_redis},
      {"wrong-type", "the destination key is a string for a while", lasting, 2, to_stream, wrong_type},
      {"edit-destination", "the destination changes between a crash and the restart", alone, 1, guards_edits,
       edit_destination},
      {"remake-stream", "the source is deleted after a crash, and refilled with the same id", alone, 1,
       from_stream, remake_stream},
      {"wrong-clock", "a daemon restarts with its clock hours or a year off", alone, 1, always, wrong_clock},
  };
  return all;
}

}  // namespace ackbridge::faults
