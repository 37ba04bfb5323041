#pragma once

#include <functional>

#include "admin/overview.h"
#include "http/service.h"

namespace ackbridge::admin {

// What the admin listener serves. `overview` is called from any thread.
http::Service make_service(std::function<Overview()> overview);

}  // namespace ackbridge::admin
