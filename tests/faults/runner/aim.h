// How a fault finds its victim and its moment.
#pragma once

#include <thread>

#include "faults/runner/faults.h"

namespace ackbridge::faults {

using namespace std::chrono_literals;
using std::this_thread::sleep_for;
using test::eventually;
using test::Proxy;
using test::Trap;
using Kind = Trap::Kind;

// Of what a daemon sends, only a commit holds a body.
inline constexpr auto commit_marker = R"({"n":)";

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

Host& either_host(Strike& strike);
// The daemons reach a Sentinel's servers directly.
Proxy& either_link(Strike& strike);
test::Daemon& any_daemon(Strike& strike);
// Half of the time a commit, otherwise whatever comes: a read, an ack, a renewal or a step of a takeover.
Snare snare_request(Strike& strike, Kind kind, std::function<void()> when_sprung = {});
std::function<void()> killing(World& world);
// Leaves every daemon dead, with outputs stored and their inputs unacknowledged if the brokers differ.
bool die_after_commit(World& world, const std::function<void()>& provoke = [] {});

}  // namespace ackbridge::faults
