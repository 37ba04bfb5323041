#pragma once

#include <memory>
#include <string>
#include <vector>

#include "queue/remote/queen_api.h"

namespace ackbridge::queue::remote {

// The one queue that we keep on a Queen server, for locks and registers.
inline constexpr std::string_view own_queue = "ackbridge.locks";
inline constexpr std::string_view own_group = "ackbridge";
inline constexpr Millis own_lease{4'000};

// Where the receipts of a group's earlier names lie. Queen keeps no such record, so each name leaves a
// message in a partition of ours, and removes it if it ends with no receipt open. One thread at a time.
class QueenRegister {
 public:
  QueenRegister(std::shared_ptr<Link> link, std::string partition);
  QueenRegister(const QueenRegister&) = delete;
  QueenRegister& operator=(const QueenRegister&) = delete;
  ~QueenRegister();

  // Leases the entries. False while someone else has them.
  Result<bool> borrow();
  // Those of the borrowed entries that name a destination.
  [[nodiscard]] std::vector<Holder> holders() const;
  // Puts this entry in place of the borrowed ones; none if `destination` is empty.
  Status replace(std::string_view name, std::string_view destination);

 private:
  Status add(std::string_view name, std::string_view destination);

  const std::shared_ptr<Link> link_;
  const std::string partition_;
  queen::Popped borrowed_;
};

}  // namespace ackbridge::queue::remote
