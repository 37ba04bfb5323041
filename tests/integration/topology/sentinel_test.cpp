// A daemon between the queue and a primary that is killed.
#include "support/sentinel.h"

#include <doctest/doctest.h>

#include "support/sites/cue.h"
#include "support/sites/rig.h"

namespace ackbridge::test {
namespace {

std::unique_ptr<Site> site_on(SentinelGroup& group) {
  return stream_site([&] { return group.primary().port(); }, [&](uint16_t) { return group.settings(); });
}

}  // namespace

TEST_CASE("killing the primary loses and repeats nothing that comes from the queue") {
  SentinelGroup group;
  Rig rig(queue_site(), site_on(group));
  INFO(rig.logs());
  rig.put(cues(0, 500, 5));
  rig.start({.handler = "puppet"});
  REQUIRE(eventually([&] { return rig.drained(); }));

  // What the primary takes from here on dies with it.
  group.cut_off_replica();
  rig.put(cues(500, 1500, 5));
  REQUIRE(eventually([&] { return group.primary().client().length("out") > 500; }));
  group.fail_over();
  CHECK(audit(rig.outputs_when_drained(), 2000, 5) == "");
}

TEST_CASE("a failover that forgets reads and acks repeats nothing in the queue") {
  SentinelGroup group;
  Rig rig(site_on(group), queue_site());
  INFO(rig.logs());
  const TempFolder folder;
  rig.put({cue(0, "k0", R"("gate":")" + folder.path("gate") + '"')});
  rig.put(cues(1, 1999));
  const Daemon& daemon = rig.start({.handler = "puppet"});
  daemon.wait_ready();
  group.await_replica();
  group.cut_off_replica();
  folder.write("gate", "");
  REQUIRE(eventually([&] { return daemon.settled("r", "ack") == 2000; }));

  group.fail_over();
  rig.put(cues(2000, 100));
  CHECK(audit(rig.outputs_when_drained(), 2100, 1) == "");
  // The new primary delivered them all again.
  CHECK(eventually([&] { return daemon.settled("r", "ack") == 4100; }));
}

}  // namespace ackbridge::test
