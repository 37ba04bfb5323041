// What a process needs of the kernel to hold thousands of connections.
#pragma once

#include <cstddef>

namespace ackbridge::http {

// Raises the limit on descriptors as far as it may, and returns how many connections fit.
size_t connections_allowed(size_t wanted);
void make_room_for_sleepers();

}  // namespace ackbridge::http
