#include "queue/remote/bridge_host.h"

#include <mutex>

#include "queue/payload/names.h"
#include "queue/remote/guest.h"

namespace ackbridge::queue::remote {
namespace {

using namespace std::chrono_literals;

constexpr size_t guests_max = 10'000;
// A guest that is forgotten loses nothing: its daemon takes a new name, and takes over.
constexpr auto silence_max = 2min;

class Host {
 public:
  explicit Host(std::shared_ptr<Broker> queue) : queue_(std::move(queue)) {}

  http::Response answer(const http::Request& request) {
    if (request.method != "POST" || request.path.size() != 4) return http::error_response(404, "Not Found");
    const std::string_view action = request.path[3];
    const size_t dot = action.find('.');
    auto result =
        call({request.path[2], std::string(action.substr(0, dot))}, action.substr(dot + 1), request.body);
    if (!result) return {bridge_error_status, pack(result.error()), std::string(bridge_content_type)};
    return {200, std::move(*result), std::string(bridge_content_type)};
  }

 private:
  using Key = std::pair<std::string, std::string>;  // A consumer name, and a side.

  Result<std::string> call(const Key& key, std::string_view name, std::string_view arguments) {
    if (name == "open") return open(key, arguments);
    const std::shared_ptr<Guest> guest = find(key);
    if (!guest) {
      return fail(
          Fault::fenced,
          "the far daemon no longer knows this name: it has restarted, or a load balancer has sent this "
          "call to another");
    }
    auto result = guest->answer(name, arguments);
    // A name is over once it has closed or been taken over.
    const std::lock_guard lock(mutex_);
    if (name == "close") guests_.erase(key);
    if (name == "adopt" && result) guests_.erase({unpack<std::string>(arguments).value_or(""), key.second});
    return result;
  }

  Result<std::string> open(const Key& key, std::string_view arguments) {
    RETURN_IF_FAILED(check_name("consumer name", key.first));
    std::shared_ptr<Guest> guest = key.second == "console" ? make_console_guest(*queue_)
                                   : key.second == "sink"  ? make_sink_guest(*queue_, key.first)
                                                           : make_source_guest(*queue_, key.first);
    auto result = guest->answer("open", arguments);
    if (!result) return result;
    const std::lock_guard lock(mutex_);
    if (guests_.size() >= guests_max)
      return fail(Fault::outage, "over the limit of {} remote consumers", guests_max);
    guests_[key] = std::move(guest);
    return result;
  }

  std::shared_ptr<Guest> find(const Key& key) {
    const auto now = Clock::now();
    const std::lock_guard lock(mutex_);
    if (now >= next_sweep_) {
      next_sweep_ = now + 10s;
      std::erase_if(guests_,
                    [&](const auto& entry) { return now - entry.second->heard_at.load() > silence_max; });
    }
    const auto found = guests_.find(key);
    if (found == guests_.end()) return nullptr;
    found->second->heard_at = now;
    return found->second;
  }

  const std::shared_ptr<Broker> queue_;
  std::mutex mutex_;
  std::map<Key, std::shared_ptr<Guest>> guests_;
  Clock::time_point next_sweep_;
};

}  // namespace

std::function<http::Response(const http::Request&)> make_bridge_host(std::shared_ptr<Broker> queue) {
  return [host = std::make_shared<Host>(std::move(queue))](const http::Request& request) {
    return host->answer(request);
  };
}

}  // namespace ackbridge::queue::remote
