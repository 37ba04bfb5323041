#include "faults/runner/faults.h"

#include "faults/runner/strikes.h"

namespace ackbridge::faults {
namespace {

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
