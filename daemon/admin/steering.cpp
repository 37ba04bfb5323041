#include "admin/steering.h"

#include <algorithm>

#include "admin/overview.h"
#include "core/json_text.h"

namespace ackbridge::admin {
namespace {

constexpr size_t page_max = 1000;
constexpr size_t page_bytes_max = size_t{8} << 20;

Result<size_t> remove_from(Console& console, Steering::Removal removal, std::span<const std::string> ids) {
  return removal == Steering::Removal::replay ? console.replay(ids) : console.purge(ids);
}

}  // namespace

Status Steering::add(std::shared_ptr<Broker> broker, const Subscription& subscription) {
  VALUE_OR_RETURN(console, broker->make_console(subscription));
  parts_.emplace_back(subscription.name, std::move(broker), std::move(console));
  return {};
}

Result<Backlog> Steering::backlog() {
  Backlog total{.lag = 0};
  for (const Part& part : parts_) {
    VALUE_OR_RETURN(more, part.console->backlog());
    add_backlog(total, more);
  }
  return total;
}

Status Steering::set_paused(bool paused) {
  for (const Part& part : parts_) RETURN_IF_FAILED(part.console->set_paused(paused));
  return {};
}

Status Steering::rewind(const Rewind& from) {
  if (const auto* id = std::get_if<std::string>(&from)) {
    VALUE_OR_RETURN(place, locate(*id));
    return parts_[place.first].console->rewind(place.second);
  }
  for (const Part& part : parts_) RETURN_IF_FAILED(part.console->rewind(from));
  return {};
}

Result<std::vector<DeadLetter>> Steering::dead_letters(std::string_view after, size_t count_max) {
  VALUE_OR_RETURN(place, after.empty() ? Located() : locate(after));
  for (auto& [index, id] = place; index < parts_.size(); ++index, id.clear()) {
    VALUE_OR_RETURN(letters, parts_[index].console->dead_letters(id, count_max));
    for (DeadLetter& letter : letters) {
      if (parts_.size() > 1) letter.id += '@' + parts_[index].name;
    }
    // A short page need not be the last, so the next stream waits for an empty one.
    if (!letters.empty()) return std::move(letters);
  }
  return {};
}

Result<uint64_t> Steering::remove(Removal removal, std::span<const std::string> ids) {
  std::vector<std::vector<std::string>> by_part(parts_.size());
  for (const std::string& id : ids) {
    VALUE_OR_RETURN(place, locate(id));
    by_part[place.first].push_back(std::move(place.second));
  }
  uint64_t removed = 0;
  for (size_t index = 0; index < parts_.size(); ++index) {
    for (std::span rest(by_part[index]); !rest.empty();
         rest = rest.subspan(std::min(rest.size(), page_max))) {
      VALUE_OR_RETURN(
          count, remove_from(*parts_[index].console, removal, rest.first(std::min(rest.size(), page_max))));
      removed += count;
    }
  }
  return removed;
}

Result<uint64_t> Steering::remove_all(Removal removal, const Progress& progress) {
  std::vector<uint64_t> counts;
  uint64_t total = 0;
  for (const Part& part : parts_) {
    VALUE_OR_RETURN(backlog, part.console->backlog());
    total += counts.emplace_back(backlog.dead_letters);
  }
  uint64_t removed = 0;
  for (size_t index = 0; index < parts_.size(); ++index) {
    Console& console = *parts_[index].console;
    std::string after;
    size_t page = 8;  // Grows unless the bodies are large.
    for (uint64_t left = counts[index]; left > 0;) {
      VALUE_OR_RETURN(letters, console.dead_letters(after, std::min<uint64_t>(left, page)));
      if (letters.empty()) break;
      std::vector<std::string> ids;
      size_t bytes = 1;
      for (DeadLetter& letter : letters) {
        bytes += letter.message.body.size();
        ids.push_back(std::move(letter.id));
      }
      VALUE_OR_RETURN(count, remove_from(console, removal, ids));
      progress(removed += count, total);
      left -= std::min<uint64_t>(left, ids.size());
      after = ids.back();
      page = std::clamp<size_t>(page_bytes_max * ids.size() / bytes, 1, std::min(page * 8, page_max));
    }
  }
  return removed;
}

Result<Steering::Located> Steering::locate(std::string_view id) const {
  if (parts_.size() == 1) return std::pair(size_t{0}, std::string(id));
  const size_t at = id.find('@');
  const auto part = std::ranges::find(parts_, id.substr(at + 1), &Part::name);
  if (at == std::string_view::npos || part == parts_.end()) {
    return fail(Fault::rejected, "this route reads several streams, so write `{}` as ID@STREAM, like `{}@{}`",
                printable(id), printable(id.substr(0, at)), parts_.front().name);
  }
  return std::pair(static_cast<size_t>(part - parts_.begin()), std::string(id.substr(0, at)));
}

}  // namespace ackbridge::admin
