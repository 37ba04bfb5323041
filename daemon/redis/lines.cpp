#include "redis/lines.h"

#include <sys/eventfd.h>
#include <unistd.h>
#include <xxhash.h>

#include <charconv>

namespace ackbridge::redis {
namespace {

// Another name's retries are found this late at most, should that name stop.
constexpr Millis look_interval{1000};
constexpr size_t half_digits = 16;

uint64_t from_hex(std::string_view digits) {
  uint64_t number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number, 16);
  return number;
}

}  // namespace

// Without a descriptor to spare, the alarm is -1, which poll() skips; the connections then fail first.
Lines::Lines() : alarm_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {}

Lines::~Lines() { close(alarm_); }

std::string Lines::tag_of(const Input& input) {
  const Tag tag = input.line != nullptr ? static_cast<const KeyLine*>(input.line)->tag : input.position;
  return fmt::format("{:016x}{:016x}", tag.high, tag.low);
}

void Lines::attach(std::span<Input> inputs) {
  const std::scoped_lock lock(mutex_);
  for (Input& input : inputs) {
    if (!input.fault.empty()) continue;
    const XXH128_hash_t hash = XXH3_128bits(input.key.data(), input.key.size());
    const Tag tag{hash.high64, hash.low64};
    KeyLine& line = lines_[tag];
    // Only a new line's: the committer reads the tag without the lock.
    if (line.unsettled++ == 0) line.tag = tag;
    input.line = &line;
  }
}

void Lines::detach(const Input& input) {
  const std::scoped_lock lock(mutex_);
  release(input);
}

void Lines::settle(std::span<const Verdict> verdicts) {
  const auto now = Clock::now();
  const std::scoped_lock lock(mutex_);
  for (const Verdict& verdict : verdicts) {
    if (verdict.kind == Verdict::Kind::retry || verdict.kind == Verdict::Kind::hold) {
      may_wait_ = joined_during_look_ = true;
      look_by(now + std::min(verdict.delay, look_interval));
    }
    release(*verdict.input);
  }
}

void Lines::release(const Input& input) {
  auto* line = static_cast<KeyLine*>(input.line);
  if (line == nullptr || --line->unsettled > 0) return;
  if (line->is_awaited) look_by(Clock::now());
  lines_.erase(Tag(line->tag));
}

size_t Lines::key_count() const {
  const std::scoped_lock lock(mutex_);
  return lines_.size();
}

bool Lines::may_wait() const {
  const std::scoped_lock lock(mutex_);
  return may_wait_;
}

Clock::time_point Lines::next_look() const {
  const std::scoped_lock lock(mutex_);
  return next_look_;
}

void Lines::start_look() {
  const std::scoped_lock lock(mutex_);
  next_look_ = Clock::now() + look_interval;
  joined_during_look_ = false;
}

std::vector<std::string_view> Lines::finish_look(std::vector<std::string_view> due,
                                                 std::optional<Millis> coming) {
  const std::scoped_lock lock(mutex_);
  may_wait_ = joined_during_look_ || !due.empty() || coming;
  std::erase_if(due, [&](std::string_view tag) {
    const auto line = lines_.find({from_hex(tag.substr(0, half_digits)), from_hex(tag.substr(half_digits))});
    if (line == lines_.end()) return false;
    line->second.is_awaited = true;
    return true;
  });
  // The reader is the caller, so it needs no alarm.
  if (!due.empty()) coming = Millis(0);
  if (coming) next_look_ = std::min(next_look_, Clock::now() + std::min(*coming, look_interval));
  return due;
}

void Lines::look_soon() {
  const std::scoped_lock lock(mutex_);
  may_wait_ = true;
  look_by(Clock::now());
}

void Lines::look_by(Clock::time_point time) {
  if (time >= next_look_) return;
  next_look_ = time;
  eventfd_write(alarm_, 1);
}

void Lines::reset_alarm() const {
  eventfd_t count = 0;
  eventfd_read(alarm_, &count);
}

}  // namespace ackbridge::redis
