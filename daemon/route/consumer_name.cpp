#include "route/consumer_name.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>
#include <xxhash.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <mutex>

#include "core/random.h"

namespace ackbridge::route {
namespace {

// A process shows that it lives by holding an abstract socket, which the kernel frees when it dies.
// Unlike a process id, that works between containers that share a network, and is never reused.
sockaddr_un beacon_address(std::string_view process) {
  sockaddr_un address{.sun_family = AF_UNIX};
  process.copy(address.sun_path + 1, sizeof address.sun_path - 1);
  return address;
}

bool beacon_is_lit(std::string_view process) {
  const int probe = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  const sockaddr_un address = beacon_address(process);
  const bool refused = connect(probe, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 &&
                       errno == ECONNREFUSED;
  close(probe);
  return !refused;
}

struct ThisProcess {
  ThisProcess() {
    std::array<char, 256> host_name{};
    gethostname(host_name.data(), host_name.size() - 1);
    host = fmt::format("ackbridge-{:08x}-", XXH32(host_name.data(), std::strlen(host_name.data()), 0));
    process = host + random_token();
    const sockaddr_un address = beacon_address(process);
    // Without a beacon, a daemon that starts on this host takes over from this one once, harmlessly.
    std::ignore = bind(beacon, reinterpret_cast<const sockaddr*>(&address), sizeof address);
  }

  int beacon = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  std::string host;
  std::string process;
  std::mutex mutex;
  uint64_t names_made = 0;
  std::set<std::string> live_names;
};

ThisProcess& this_process() {
  static ThisProcess instance;
  return instance;
}

std::string process_of(const std::string& name) { return name.substr(0, name.rfind('-')); }

}  // namespace

ConsumerName::ConsumerName() {
  ThisProcess& self = this_process();
  const std::lock_guard lock(self.mutex);
  text_ = fmt::format("{}-{}", self.process, ++self.names_made);
  self.live_names.insert(text_);
}

ConsumerName::~ConsumerName() {
  ThisProcess& self = this_process();
  const std::lock_guard lock(self.mutex);
  self.live_names.erase(text_);
}

std::vector<Holder> Coroner::dead_among(std::vector<Holder> holders) {
  std::set<std::string> present;
  for (const Holder& holder : holders) present.insert({holder.name, process_of(holder.name)});
  for (auto* known : {&seen_alive_, &found_dead_}) {
    std::erase_if(*known, [&](const std::string& name) { return !present.contains(name); });
  }
  std::erase_if(holders, [&](const Holder& holder) { return !holder.expired && !is_dead(holder.name); });
  first_look_ = false;
  return holders;
}

bool Coroner::is_dead(const std::string& name) {
  ThisProcess& self = this_process();
  if (!name.starts_with(self.host)) return false;
  const std::string process = process_of(name);
  if (process == self.process) {
    const std::lock_guard lock(self.mutex);
    return !self.live_names.contains(name);
  }
  if (beacon_is_lit(process)) {
    seen_alive_.insert(process);
    return false;
  }
  // A process that appears later and never showed a beacon may be another machine of the same name.
  if (first_look_ || seen_alive_.contains(process)) found_dead_.insert(name);
  return found_dead_.contains(name);
}

}  // namespace ackbridge::route
