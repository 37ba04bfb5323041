#pragma once

#include <cstdint>

namespace ackbridge::test {

// A loopback port that nothing listens on. No other test program gets it while this one lives, and it is
// below the range of outgoing connections, so a server can stop and come back on it. Any thread.
uint16_t free_port();

// Sockets on 127.0.0.1 for the caller to close; -1 on failure.
int listen_on(uint16_t port);
int connect_to(uint16_t port);
int accept_from(int listener);

[[nodiscard]] bool is_listening(uint16_t port);

}  // namespace ackbridge::test
