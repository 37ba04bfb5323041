#pragma once

#include <span>

#include "core/result.h"

namespace ackbridge::plugin {

// Checks that `image` is a whole shared object for this machine, since dlopen() crashes on one that is
// cut short. Then makes its unique symbols weak: a unique one would tie a reloaded plugin to the state
// of the old one, and keep that in memory for good.
Status prepare_elf_image(std::span<char> image);

}  // namespace ackbridge::plugin
