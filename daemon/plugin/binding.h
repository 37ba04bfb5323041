#pragma once

#include <memory>
#include <string_view>

#include "plugin/catalog.h"

namespace ackbridge::plugin {

// Handler number `index` of `library` with one route's options, as a route sees it.
std::expected<std::unique_ptr<Handler>, Refusal> bind_handler(std::shared_ptr<const Library> library,
                                                              size_t index, std::string_view options,
                                                              std::string_view route);

}  // namespace ackbridge::plugin
