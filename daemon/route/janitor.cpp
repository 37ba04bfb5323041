#include "route/janitor.h"

#include <algorithm>

#include "route/open_receipts.h"

namespace ackbridge::route {
namespace {

// A remote queue forgets a sink that is silent for two minutes.
constexpr Millis sweep_interval_max{30'000};

}  // namespace

Janitor::Janitor(Source& source, Sink& sink, std::string own_name, Millis grace,
                 std::set<std::string>& former_epochs)
    : source_(source),
      sink_(sink),
      own_name_(std::move(own_name)),
      grace_(grace),
      former_epochs_(former_epochs) {}

Status Janitor::sweep() {
  const auto now = Clock::now();
  if (now < next_sweep_) return {};
  next_sweep_ = now + std::min(grace_ / 12, sweep_interval_max);
  VALUE_OR_RETURN(marks, observe());

  std::optional<Marks> aged;
  for (; !sightings_.empty() && now - sightings_.front().time >= grace_; sightings_.pop_front()) {
    aged = std::move(sightings_.front().marks);
  }
  if (aged) RETURN_IF_FAILED(discard(*aged, marks));
  if (sightings_.empty() || now - sightings_.back().time >= grace_ / 24)
    sightings_.push_back({Clock::now(), std::move(marks)});
  return {};
}

Result<Janitor::Marks> Janitor::observe() {
  // A name is a holder before it is a signer, and a signer before it has progress. Reading in the
  // opposite order, a name that is just starting cannot look like one that has gone.
  VALUE_OR_RETURN(progress, source_.progress());
  VALUE_OR_RETURN(signers, sink_.signers());
  VALUE_OR_RETURN(holders, source_.holders());

  for (const auto& [name, number] : progress) {
    if (!std::ranges::contains(signers, name, &Signer::name)) RETURN_IF_FAILED(source_.forget(name));
  }
  Marks marks;
  for (const Signer& signer : signers) {
    if (signer.permitted && signer.name != own_name_ &&
        !std::ranges::contains(holders, signer.name, &Holder::name)) {
      RETURN_IF_FAILED(sink_.revoke(signer.name));
    }
    uint64_t& mark = marks[signer.name] = progress[signer.name];
    if (!signer.permitted && signer.last_receipt > mark) {
      VALUE_OR_RETURN(last, last_acknowledged(signer.name, mark));
      mark = last;
    }
  }
  return marks;
}

// The open receipts of a revoked name never close by its progress: a successor acknowledges their inputs.
Result<uint64_t> Janitor::last_acknowledged(const std::string& name, uint64_t after) {
  uint64_t last = after;
  RETURN_IF_FAILED(for_each_receipt(sink_, name, after, [&](uint64_t number, const auto& entries) {
    std::vector<Position> positions;
    positions.reserve(entries.size());
    for (const ReceiptEntry& entry : entries) positions.push_back(entry.position);
    Result<bool> acknowledged = source_.all_acknowledged(positions);
    if (acknowledged.value_or(false)) last = number;
    return acknowledged;
  }));
  return last;
}

Status Janitor::discard(const Marks& then, const Marks& now) {
  for (const auto& [name, mark] : then) {
    const auto current = now.find(name);
    if (current != now.end() && mark > 0)
      RETURN_IF_FAILED(sink_.discard(name, std::min(mark, current->second)));
  }
  for (; !former_epochs_.empty(); former_epochs_.erase(former_epochs_.begin()))
    RETURN_IF_FAILED(sink_.purge(*former_epochs_.begin()));
  return {};
}

}  // namespace ackbridge::route
