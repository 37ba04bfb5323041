#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/broker.h"

namespace ackbridge::admin {

// What an operator does to one route, over all the streams that it reads. Where there are several, ids
// are written `ID@STREAM`. One thread at a time.
class Steering {
 public:
  enum class Removal { replay, purge };
  using Progress = std::function<void(uint64_t done, uint64_t total)>;

  Status add(std::shared_ptr<Broker> broker, const Subscription& subscription);

  Result<Backlog> backlog();
  Status set_paused(bool paused);
  Status rewind(const Rewind& from);

  Result<std::vector<DeadLetter>> dead_letters(std::string_view after, size_t count_max);
  // Both return how many they removed.
  Result<uint64_t> remove(Removal removal, std::span<const std::string> ids);
  // Those that are there now: one that fails again meanwhile stays.
  Result<uint64_t> remove_all(Removal removal, const Progress& progress);

 private:
  struct Part {
    std::string name;
    std::shared_ptr<Broker> broker;
    std::unique_ptr<Console> console;
  };

  using Located = std::pair<size_t, std::string>;  // The index of a part, and an id within it.
  [[nodiscard]] Result<Located> locate(std::string_view id) const;

  std::vector<Part> parts_;
};

}  // namespace ackbridge::admin
