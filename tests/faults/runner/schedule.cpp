#include "faults/runner/schedule.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "faults/runner/faults.h"

namespace ackbridge::faults {
namespace {

bool allows(const std::vector<std::string>& names, std::string_view name) {
  return names.empty() || std::ranges::contains(names, name);
}

std::vector<const Fault*> faults_for(const Course& course, const Choice& choice) {
  std::vector<const Fault*> found;
  for (const Fault& fault : all_faults()) {
    if (allows(choice.faults, fault.name) && fault.suits(course))
      found.insert(found.end(), fault.weight, &fault);
  }
  return found;
}

}  // namespace

const std::vector<Course>& courses() {
  static const std::vector<Course> all{
      {"stream", "queue"},      {"queue", "stream"},   {"stream", "stream", true},
      {"queue", "queue", true}, {"stream", "stream"},  {"queue", "queue"},
      {"stream", "remote"},     {"remote", "stream"},  {"remote", "remote", true},
      {"stream", "queen"},      {"queen", "stream"},   {"queen", "queen", true},
      {"sentinel", "queue"},    {"queue", "sentinel"}, {"sentinel", "sentinel", true},
  };
  return all;
}

std::string Schedule::text() const {
  std::string text = fmt::format("{}, daemons {}, workers {}, batch {}, keys {}{}{}:", course.name(), daemons,
                                 workers, batch == 0 ? "default" : std::to_string(batch), plot.keys,
                                 plot.keeps_order ? " in order" : "", plot.has_handler ? ", handler" : "");
  for (const Blow& blow : blows) {
    text += fmt::format(" {}", blow.fault->name);
    if (blow.meanwhile != nullptr) text += fmt::format("+{}", blow.meanwhile->name);
  }
  return text;
}

Schedule draw_schedule(uint64_t seed, size_t round, const Choice& choice) {
  auto allowed = courses();
  std::erase_if(allowed, [&](const Course& course) {
    return !allows(choice.courses, course.name()) || faults_for(course, choice).empty();
  });
  if (allowed.empty()) throw std::runtime_error("none of these faults suits any of these directions");

  // Directions take turns, so that a short run meets as many as it can.
  Schedule schedule{.course = allowed[(seed + round) % allowed.size()]};
  Dice dice(Dice(seed).seed() + round);
  schedule.daemons = dice.between(1, 3);
  schedule.workers = dice.pick<int>({1, 2, 4});
  schedule.batch = dice.pick<int>({0, 0, 100});
  schedule.keyed = dice.one_in(2);
  schedule.plot = {.keys = dice.pick<size_t>({1, 7, 50}),
                   .has_handler = !dice.one_in(3),
                   .keeps_order = schedule.keyed || !schedule.course.starts_at_stream()};

  const auto faults = faults_for(schedule.course, choice);
  auto brief = faults;
  std::erase_if(brief, [](const Fault* fault) { return fault->span != Fault::Span::brief; });
  for (int count = 0; count < choice.blows; ++count) {
    const Fault* fault = dice.pick(faults);
    const bool mixed = fault->span == Fault::Span::lasting && !brief.empty() && dice.one_in(3);
    schedule.blows.push_back({fault, mixed ? dice.pick(brief) : nullptr, dice.seed(), !dice.one_in(3)});
  }
  return schedule;
}

}  // namespace ackbridge::faults
