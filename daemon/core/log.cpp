#include "core/log.h"

#include <spdlog/logger.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <map>
#include <mutex>

#include "core/clock.h"
#include "core/json_builder.h"

namespace ackbridge::log {
namespace {

using namespace std::chrono_literals;

constexpr auto repeat_window = 60s;
constexpr uint64_t repeats_shown = 3;
constexpr size_t repeated_texts_max = 1000;

// systemd names the journal's stream, since a child may inherit the variable and another standard error.
bool writes_to_journal() {
  const char* stream = std::getenv("JOURNAL_STREAM");
  struct stat status{};
  return stream != nullptr && fstat(STDERR_FILENO, &status) == 0 &&
         fmt::format("{}:{}", status.st_dev, status.st_ino) == stream;
}

spdlog::level::level_enum to_spdlog(Level level) {
  constexpr std::array levels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                              spdlog::level::err};
  return levels[std::to_underlying(level)];
}

std::string on_one_line(std::string_view text) {
  std::string line;
  for (const unsigned char byte : text) {
    if (byte < 0x20 || byte == 0x7f) {
      line += fmt::format("\\x{:02x}", byte);
    } else {
      line += static_cast<char>(byte);
    }
  }
  return line;
}

// The prefix from which the journal takes a line's priority.
class Priority final : public spdlog::custom_flag_formatter {
 public:
  void format(const spdlog::details::log_msg& message, const std::tm&, spdlog::memory_buf_t& line) override {
    constexpr std::string_view by_level = "7764322";
    fmt::format_to(std::back_inserter(line), "<{}>", by_level[message.level]);
  }
  [[nodiscard]] std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<Priority>();
  }
};

class Log {
 public:
  Log() { configure(Level::info, false); }

  void configure(Level level, bool as_json) {
    const std::lock_guard lock(mutex_);
    logger_.set_level(to_spdlog(level));
    as_json_ = as_json;
    const char* pattern = as_json        ? R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":%v})"
                          : has_journal_ ? "%v"
                                         : "%Y-%m-%dT%H:%M:%S.%eZ %^%l%$: %v";
    auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
    formatter->add_flag<Priority>('*').set_pattern(std::string(has_journal_ ? "%*" : "") + pattern);
    logger_.set_formatter(std::move(formatter));
  }

  void write(Level level, std::string_view text) {
    if (!logger_.should_log(to_spdlog(level))) return;
    const std::lock_guard lock(mutex_);
    if (level >= Level::warn && repeats_.size() < repeated_texts_max) {
      Repeat& repeat = repeats_.try_emplace(std::string(text), level, Clock::now()).first->second;
      if (++repeat.count > repeats_shown) return;
    }
    print(level, text);
  }

  void summarise(Clock::time_point begun_before) {
    const std::lock_guard lock(mutex_);
    std::erase_if(repeats_, [&](const auto& entry) {
      const auto& [text, repeat] = entry;
      if (repeat.since > begun_before) return false;
      if (repeat.count > repeats_shown)
        print(repeat.level, fmt::format("{} ({} more times)", text, repeat.count - repeats_shown));
      return true;
    });
  }

 private:
  struct Repeat {
    Level level;
    Clock::time_point since;
    uint64_t count = 0;
  };

  void print(Level level, std::string_view text) {
    std::string line;
    as_json_ ? append_json(line, text) : void(line = on_one_line(text));
    logger_.log(to_spdlog(level), spdlog::string_view_t(line));
  }

  const bool has_journal_ = writes_to_journal();
  std::mutex mutex_;
  spdlog::logger logger_{"", std::make_shared<spdlog::sinks::stderr_color_sink_mt>(
                                 std::getenv("NO_COLOR") != nullptr ? spdlog::color_mode::never
                                                                    : spdlog::color_mode::automatic)};
  bool as_json_ = false;
  std::map<std::string, Repeat> repeats_;
};

Log& the_log() {
  // Never destroyed: a handler that is stuck may still log while the process exits.
  static auto* const instance = new Log();
  return *instance;
}

}  // namespace

void configure(Level level, bool as_json) { the_log().configure(level, as_json); }
void write(Level level, std::string_view text) { the_log().write(level, text); }

void summarise_repeats(bool even_recent) {
  the_log().summarise(even_recent ? Clock::now() : Clock::now() - repeat_window);
}

}  // namespace ackbridge::log
