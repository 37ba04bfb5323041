#pragma once

#include <functional>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include "support/daemon/daemon.h"
#include "support/sites/site.h"

namespace ackbridge::test {

struct SiteKind {
  std::string name;
  std::function<std::unique_ptr<Site>()> make;
};

struct Direction {
  std::string name;
  std::function<std::unique_ptr<Site>()> source;
  std::function<std::unique_ptr<Site>()> destination;  // Empty: the source's own broker.
};

// A new kind of broker joins the conformance suite through these two lists.
std::vector<SiteKind> site_kinds();
std::vector<Direction> directions();

// The route `r`, from `in` to `out`. Each text is YAML to add inside a flow mapping: "workers: 4".
struct Route {
  std::string handler;  // Empty: forward.
  bool keyed = false;   // By the body's `key`, which for a queue must also be the partition.
  std::string settings;
  std::string source;
  std::string slot;
  std::string more_slots;
  std::string out = "out";
  std::string plugins = build_path("tests/support/puppet/plugins");
  Via via = Via::proxy;
};

// A whole config. The two sites may be the same.
std::string config_of(const Route& route, const Site& source, const Site& destination);

// One direction's brokers, and the daemons that a test runs on them.
class Rig {
 public:
  explicit Rig(const Direction& direction);
  Rig(std::unique_ptr<Site> source, std::unique_ptr<Site> destination);

  Site& source() { return *source_; }
  Site& destination() { return destination_ ? *destination_ : *source_; }
  // `broker: NAME, stream: NAME` or the like, for a slot.
  std::string at_destination(const std::string& name);

  std::string config(const Route& route) { return config_of(route, source(), destination()); }
  Daemon& start(const Route& route, const DaemonOptions& options = {});

  void put(const std::vector<Sample>& samples) { source().put("in", samples); }
  bool drained() { return source().drained("in", "r"); }
  const std::vector<Sample>& outputs() { return destination().stored("out"); }
  // The outputs at the moment when every input is acknowledged. Throws if that takes too long.
  const std::vector<Sample>& outputs_when_drained();
  std::vector<DeadLetter> dead_letters() { return source().dead_letters("in", "r"); }

  [[nodiscard]] std::string logs() const;

 private:
  std::unique_ptr<Site> source_;
  std::unique_ptr<Site> destination_;
  std::list<Daemon> daemons_;
};

}  // namespace ackbridge::test
