// The steps of a case that works off a backlog.
#pragma once

#include <string>

#include "bench/bench.h"
#include "support/sites/rig.h"

namespace ackbridge::bench {

// {"n":N,"key":"kK","pad":"…"} in the partition kK, padded with random letters that do not compress.
// A size too small for all of that leaves members out.
test::Sample sample(size_t n, const Workload& workload);

void load(test::Site& site, const std::string& name, const Workload& workload,
          size_t per_request_max = 5'000);

// Throws unless `name` holds each `n` below `count` exactly once, in bodies of at least `size_min` bytes.
void verify(test::Site& site, const std::string& name, size_t count, size_t size_min = 0);

// Returns when `done()` reaches `count`, having asked it only a few dozen times. Throws if it stands still.
void await_count(size_t count, const std::function<size_t()>& done);

// Times daemons on `config`, from their start until they have acknowledged `count` inputs between them.
Measurement time_daemons(Stage& stage, const std::string& config, size_t count, size_t daemon_count = 1,
                         const Processes& redis = {});

// Throws unless the rig's source has nothing left, and its destination has all of the workload in `out`.
void verify_drained(test::Rig& rig, const Workload& workload, size_t size_min,
                    const std::string& out = "out");

// Times daemons that forward what the rig's source already holds, and verifies the result.
Measurement forward_loaded(Stage& stage, test::Rig& rig, test::Via via = test::Via::direct,
                           size_t daemon_count = 1);

// Loads the rig's source, times a daemon on it, and verifies the result.
// The route must give one output for each input, with the same `n`.
Measurement drain(Stage& stage, test::Rig& rig, test::Route route, const Processes& redis = {});

// The yardstick. bare_loop.cpp
Measurement bare_loop(Stage& stage);

}  // namespace ackbridge::bench
