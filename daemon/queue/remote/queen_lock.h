#pragma once

#include <memory>
#include <string>

#include "core/broker.h"
#include "queue/remote/queen_api.h"

namespace ackbridge::queue::remote {

// Lets one daemon at a time read a group: it leases the one message of a partition of ours.
// One thread at a time.
class QueenLock {
 public:
  // `lease` outlives this, so that the route's next name keeps the lock.
  QueenLock(std::shared_ptr<Link> link, std::string partition, const Subscription& subscription,
            std::string& lease);

  // False while another daemon has it.
  Result<bool> take();
  // Does nothing unless it has been taken.
  Status renew();

 private:
  Status create();

  const std::shared_ptr<Link> link_;
  const std::string partition_;
  const Subscription& subscription_;
  std::string& lease_;
  bool exists_ = false;
  bool is_held_ = false;
};

}  // namespace ackbridge::queue::remote
