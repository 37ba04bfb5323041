#pragma once

#include <vector>

#include "core/outbox.h"
#include "core/source.h"

namespace ackbridge::route {

// Finished inputs with their transactional outputs: the content of one commit.
struct Tray {
  std::vector<Verdict> verdicts;
  Outbox outputs;

  void clear() {
    verdicts.clear();
    outputs.clear();
  }
};

}  // namespace ackbridge::route
