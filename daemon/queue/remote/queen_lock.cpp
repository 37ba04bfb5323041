#include "queue/remote/queen_lock.h"

#include "core/json_builder.h"
#include "queue/remote/queen_register.h"

namespace ackbridge::queue::remote {

QueenLock::QueenLock(std::shared_ptr<Link> link, std::string partition, const Subscription& subscription,
                     std::string& lease)
    : link_(std::move(link)), partition_(std::move(partition)), subscription_(subscription), lease_(lease) {}

Result<bool> QueenLock::take() {
  if (!lease_.empty() && queen::extend(*link_, lease_, own_lease)) return is_held_ = true;
  if (!std::exchange(exists_, true)) RETURN_IF_FAILED(create());
  VALUE_OR_RETURN(
      popped,
      queen::pop(*link_,
                 {.queue = own_queue, .partition = partition_, .group = own_group, .lease = own_lease}));
  lease_ = popped.deliveries.empty() ? "" : popped.deliveries.front().lease;
  return is_held_ = !lease_.empty();
}

Status QueenLock::renew() { return is_held_ ? queen::extend(*link_, lease_, own_lease) : Status(); }

Status QueenLock::create() {
  queen::Items lock;
  lock.add(own_queue, partition_, "lock",
           JsonObject().add("queue", subscription_.name).add("group", subscription_.group).text());
  return queen::push(*link_, lock);
}

}  // namespace ackbridge::queue::remote
