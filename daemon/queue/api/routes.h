#pragma once

#include "http/service.h"
#include "queue/api/call.h"

namespace ackbridge::queue::api {

[[nodiscard]] http::Access access_for(const http::Request& request);
[[nodiscard]] http::Response dispatch(Store& store, Activity& activity, const http::Request& request);

}  // namespace ackbridge::queue::api
