// Handlers that do what each message tells them to.
#include <unistd.h>

#include <ackbridge/ackbridge.hpp>
#include <cstdio>
#include <cstdlib>
#include <thread>

using std::chrono::milliseconds;

struct Cue {
  std::int64_t n;
  std::string key;
  std::optional<bool> trace;        // Notes each run on standard error.
  std::optional<std::string> gate;  // Waits until this file exists.
  std::optional<int> sleep_ms;
  std::optional<int> outputs;  // In one transaction, before it acts. One unless given.
  std::optional<std::string> act;
  std::optional<std::uint32_t> times;  // Acts on so many attempts, then acknowledges.
  std::optional<int> delay_ms;         // For `retry_after`.
};

struct Part {
  std::int64_t n;
  std::string key;
  int part;
  std::uint32_t attempt;
};

namespace {

void prepare(const Cue& cue, const ab::Context& context) {
  if (cue.trace) {
    const auto now = std::chrono::steady_clock::now().time_since_epoch() / milliseconds(1);
    std::fprintf(stderr, "puppet runs {\"n\":%lld,\"attempt\":%u,\"at_ms\":%lld}\n",
                 static_cast<long long>(cue.n), context.attempt(), static_cast<long long>(now));
  }
  while (cue.gate && access(cue.gate->c_str(), F_OK) != 0) std::this_thread::sleep_for(milliseconds(2));
  std::this_thread::sleep_for(milliseconds(cue.sleep_ms.value_or(0)));
}

void publish(const Cue& cue, const ab::Context& context, auto& slot) {
  auto txn = slot.transaction();
  for (int part = 0; part < cue.outputs.value_or(1); ++part)
    txn.publish(Part{cue.n, cue.key, part, context.attempt()});
  std::move(txn).commit();
}

// A sanitizer's own record of the stack would overflow first, or slow this down past its timeout.
__attribute__((no_sanitize("address", "thread"))) int descend(const volatile int* above) {
  const volatile int depth = *above + 1;
  return depth < 0 ? 0 : descend(&depth) + depth;
}

// Unchecked, or a sanitizer would end the process before it could crash.
__attribute__((no_sanitize("undefined"))) ab::Outcome act(const Cue& cue, const ab::Context& context) {
  if (!cue.act || (cue.times && context.attempt() > *cue.times)) return ab::ack();
  if (cue.act == "drop") return ab::drop();
  if (cue.act == "retry") return ab::retry();
  if (cue.act == "retry_after") return ab::retry_after(milliseconds(cue.delay_ms.value_or(0)));
  if (cue.act == "dead_letter") return ab::dead_letter("the cue says so");
  if (cue.act == "throw") throw std::runtime_error("thrown on cue");

  volatile int zero = 0;
  volatile int* volatile nowhere = nullptr;
  if (cue.act == "segfault") *nowhere = 1;
  if (cue.act == "abort") std::abort();
  if (cue.act == "exit") std::exit(0);
  if (cue.act == "overflow") descend(&zero);
  while (cue.act == "spin" && zero == 0) continue;
  return ab::dead_letter("no such act");
}

}  // namespace

using Main = ab::Slot<"main", Part>;
using Side = ab::Slot<"side", Part>;

ab::Outcome puppet(const Cue& cue, const ab::Context& context, ab::Out<Main> main_slot) {
  prepare(cue, context);
  publish(cue, context, main_slot);
  return act(cue, context);
}
AB_HANDLER(puppet);

ab::Outcome puppet_pair(const Cue& cue, const ab::Context& context, ab::Out<Main> main_slot,
                        ab::Out<Side> side_slot) {
  prepare(cue, context);
  publish(cue, context, main_slot);
  publish(cue, context, side_slot);
  return act(cue, context);
}
AB_HANDLER(puppet_pair);
