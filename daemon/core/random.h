#pragma once

#include <string>

namespace ackbridge {

// 16 hexadecimal digits from the system's random source.
std::string random_token();

}  // namespace ackbridge
