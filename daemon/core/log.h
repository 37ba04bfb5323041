// The daemon's log, on standard error. Keeps spdlog's headers out of every other file.
#pragma once

#include <fmt/format.h>

#include <string_view>
#include <utility>

namespace ackbridge::log {

enum class Level { debug, info, warn, error };

void set_level(Level level);
// Control characters in `text` are escaped, so that a message cannot forge a line.
void write(Level level, std::string_view text);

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
