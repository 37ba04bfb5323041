// The daemon's log, on standard error. Keeps spdlog's headers out of every other file.
#pragma once

#include <fmt/format.h>

#include <string_view>
#include <utility>

namespace ackbridge::log {

enum class Level { debug, info, warn, error };

void configure(Level level, bool as_json);
// Control characters in `text` are escaped, so that a message cannot forge a line. The same warning or error
// is written three times a minute at most.
void write(Level level, std::string_view text);
// Says how often each was left out, once its minute is over. Call it now and then.
void summarise_repeats(bool even_recent);

template <class... Args>
void debug(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::debug, fmt::format(format, std::forward<Args>(args)...));
}
template <class... Args>
void info(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::info, fmt::format(format, std::forward<Args>(args)...));
}
template <class... Args>
void warn(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::warn, fmt::format(format, std::forward<Args>(args)...));
}
template <class... Args>
void error(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::error, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace ackbridge::log
