#include "http/process_limits.h"

#include <sys/prctl.h>
#include <sys/resource.h>

#include <algorithm>

namespace ackbridge::http {

// Shells and systemd start a process with 1,024 descriptors, and leave it to ask for the rest.
size_t connections_allowed(size_t wanted) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlim_t needed = std::min<rlim_t>(limit.rlim_max, 4 * wanted);
  if (limit.rlim_cur < needed) {
    limit.rlim_cur = needed;
    setrlimit(RLIMIT_NOFILE, &limit);
    getrlimit(RLIMIT_NOFILE, &limit);
  }
  // The brokers need descriptors too.
  return std::min<size_t>(wanted, limit.rlim_cur / 4 * 3);
}

// From 6.17, Linux files a process's sleeping threads in four buckets per core, so that every wake-up would
// walk past the threads of long polls. Older kernels refuse the call, and have no need of it.
void make_room_for_sleepers() {
  constexpr int futex_hash = 78;
  constexpr unsigned long set_slots = 1;
  prctl(futex_hash, set_slots, 4096UL, 0UL, 0UL);
}

}  // namespace ackbridge::http
