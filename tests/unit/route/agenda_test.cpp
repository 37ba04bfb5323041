#include "route/agenda.h"

#include <doctest/doctest.h>

#include <map>
#include <random>
#include <utility>

#include "route/precedent.h"

namespace ackbridge::route {

TEST_CASE("every input is handed out once, and a line in order and to one worker at a time") {
  for (uint64_t seed = 1; seed <= 200; ++seed) {
    CAPTURE(seed);
    std::mt19937_64 random(seed);
    const size_t call_max = 1 + random() % 6;
    std::vector<std::vector<const Input*>> calls(1 + random() % 4);
    std::vector<Line> lines(5);
    std::vector<Batch> batches(10);
    std::vector<Input> inputs(100);
    const Precedent suspect{Precedent::Kind::suspect};
    for (size_t index = 0; Input& input : inputs) {
      if (random() % 5 != 0) input.line = &lines[random() % lines.size()];
      if (random() % 20 == 0) input.precedent = &suspect;
      input.batch = &batches[index++ / 10];
    }

    Agenda agenda(calls.size(), call_max);
    std::map<const Line*, const Input*> latest;
    std::vector<int> handed_out(inputs.size());
    size_t added = 0;
    for (int step = 0; step < 2000; ++step) {
      if (added < inputs.size() && random() % 2 == 0) agenda.add(inputs[added++]);
      auto& call = calls[random() % calls.size()];
      agenda.finish(call);
      call.clear();
      if (!agenda.has_ready() || random() % 3 == 0) continue;

      std::vector<const Input*> taken;
      agenda.take(taken);
      REQUIRE(taken.size() <= call_max);
      for (const Input* input : taken) {
        ++handed_out[input - inputs.data()];
        if (input->precedent != nullptr) REQUIRE(taken.size() == 1);
        if (input->line == nullptr && calls.size() > 1) continue;
        // With one worker, the whole source is in order.
        REQUIRE(std::less{}(std::exchange(latest[calls.size() == 1 ? nullptr : input->line], input), input));
        for (const auto& other : calls) {
          for (const Input* running : other) REQUIRE(running->line != input->line);
        }
      }
      call = taken;
    }
    CHECK(handed_out == std::vector(inputs.size(), 1));
  }
}

}  // namespace ackbridge::route
