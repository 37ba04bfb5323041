// Which names a queue can hold. Each check fails as `rejected`; `what` names the field in its message.
#pragma once

#include <string_view>

#include "core/broker.h"

namespace ackbridge::queue {

inline constexpr size_t name_characters_max = 255;
inline constexpr size_t id_bytes_max = 65'535;

// Of a queue, a partition or a group: UTF-8 without control characters. May be empty.
Status check_name(std::string_view what, std::string_view name);
// The same, but longer.
Status check_id(std::string_view what, std::string_view id);
Status check_subscription(const Subscription& subscription);
// The queues and group of a route, as Broker::inspect() reports them.
std::vector<Finding> check_names(const Subscription* subscription, const Destinations& destinations);

}  // namespace ackbridge::queue
