#include <algorithm>
#include <mutex>

#include "queue/remote/guest.h"

namespace ackbridge::queue::remote {
namespace {

class ConsoleGuest final : public Guest {
 public:
  explicit ConsoleGuest(Broker& queue) : queue_(queue) {}

  Result<std::string> answer(Text call, Text packed) override {
    using Ids = std::vector<std::string>;
    const std::lock_guard lock(mutex_);
    if (call == "open" && !console_) {
      return serve<Subscription>(packed, [&](const Subscription& subscription) {
        return queue_.make_console(subscription).transform([&](auto made) { console_ = std::move(made); });
      });
    }
    if (call == "close") return "";
    if (call == "backlog") return serve<>(packed, [&] { return console_->backlog(); });
    if (call == "set_paused") return serve<bool>(packed, [&](bool on) { return console_->set_paused(on); });
    if (call == "replay") return serve<Ids>(packed, [&](const Ids& ids) { return console_->replay(ids); });
    if (call == "purge") return serve<Ids>(packed, [&](const Ids& ids) { return console_->purge(ids); });
    if (call == "rewind_to_id")
      return serve<std::string>(packed, [&](const std::string& id) { return console_->rewind(id); });
    if (call == "rewind_to_time") {
      return serve<std::optional<WallTime>>(
          packed, [&](const auto& time) { return console_->rewind(time ? Rewind(*time) : Oldest{}); });
    }
    if (call == "dead_letters") {
      return serve<Text, size_t>(packed, [&](Text after, size_t count) {
        return console_->dead_letters(after, std::min(count, listed_max));
      });
    }
    if (call == "follow")
      return serve<size_t>(packed,
                           [&](size_t count) { return console_->follow(std::min(count, listed_max)); });
    return unknown(call);
  }

 private:
  static constexpr size_t listed_max = 100'000;

  Broker& queue_;
  std::mutex mutex_;
  std::unique_ptr<Console> console_;
};

}  // namespace

std::unique_ptr<Guest> make_console_guest(Broker& queue) { return std::make_unique<ConsoleGuest>(queue); }

}  // namespace ackbridge::queue::remote
