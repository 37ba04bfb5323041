#include "cli/terminal.h"

#include <strings.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "core/json_text.h"

namespace ackbridge::cli {

std::string counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

Status confirm(std::string_view question) {
  fmt::print(stderr, "{} [y/N] ", question);
  std::string answer;
  if (!std::getline(std::cin, answer)) {
    fmt::print(stderr, "\n");
    return fail(Fault::rejected, "there was no answer, so nothing was done; in a script, pass --yes");
  }
  if (strcasecmp(answer.c_str(), "y") == 0 || strcasecmp(answer.c_str(), "yes") == 0) return {};
  return fail(Fault::rejected, "nothing was done");
}

void print_table(const std::vector<std::vector<std::string>>& rows) {
  std::vector<size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  for (const auto& row : rows) {
    std::string line;
    for (size_t column = 0; column < row.size(); ++column)
      line += fmt::format("{:{}}", row[column], widths[column] + 2);
    fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

void print_content(const Sample& sample) {
  constexpr size_t shown_max = 2000;
  for (const auto& [name, value] : sample.headers)
    fmt::print("  {}: {}\n", printable(name), printable(value, shown_max));
  fmt::print("  {}\n", printable(sample.body, shown_max));
}

ProgressBar::~ProgressBar() {
  if (is_shown_) std::fputs("\r\x1b[K", stderr);
}

void ProgressBar::show(uint64_t done, uint64_t total) {
  if (Clock::now() < next_ || isatty(STDERR_FILENO) == 0) return;
  next_ = Clock::now() + Millis(100);
  is_shown_ = true;
  if (total == 0) return fmt::print(stderr, "\r{}", done);
  constexpr uint64_t width = 40;
  fmt::print(stderr, "\r[{:{}}] {} of {}", std::string(std::min(done, total) * width / total, '#'), width,
             done, total);
}

}  // namespace ackbridge::cli
