#include "route/agenda.h"

#include <algorithm>
#include <utility>

#include "route/precedent.h"

namespace ackbridge::route {
namespace {

bool runs_alone(const Input& input) { return input.precedent != nullptr && !input.precedent->has_receipt(); }

}  // namespace

void Agenda::add(Input& input) {
  ++size_;
  Line* line = line_of(input);
  if (line != nullptr) {
    input.next = nullptr;
    (line->first == nullptr ? line->first : line->last->next) = &input;
    line->last = &input;
    if (std::exchange(line->scheduled, true)) return;
  }
  ready_.push_back(&input);
}

void Agenda::take(std::vector<const Input*>& call) {
  call.clear();
  const size_t share =
      call_max_ == 1 ? 1 : std::clamp((size_ + workers_ - 1) / workers_, size_t{1}, call_max_);
  const auto has_room_for = [&](const Input& input) {
    return call.empty() || (call.size() < share && !runs_alone(input) && !runs_alone(*call.front()));
  };
  while (!ready_.empty() && has_room_for(*ready_.front())) {
    Input* input = ready_.front();
    ready_.pop_front();
    call.push_back(input);
    if (Line* line = line_of(*input)) {
      for (line->first = input->next; line->first != nullptr && has_room_for(*line->first);
           line->first = line->first->next) {
        call.push_back(line->first);
      }
    }
  }
  size_ -= call.size();
}

void Agenda::finish(const std::vector<const Input*>& call) {
  const Line* previous = nullptr;
  for (const Input* input : call) {
    Line* line = line_of(*input);
    if (line == nullptr || std::exchange(previous, line) == line) continue;
    if (line->first == nullptr) {
      line->scheduled = false;
    } else if (line->first->batch == input->batch) {
      // Finishing a line frees its partition soon; yielding between batches starves no other key.
      ready_.push_front(line->first);
    } else {
      ready_.push_back(line->first);
    }
  }
}

void Agenda::clear() {
  ready_.clear();
  size_ = 0;
}

}  // namespace ackbridge::route
