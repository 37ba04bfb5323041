// Talking to the person who runs a command.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/clock.h"
#include "core/console.h"

namespace ackbridge::cli {

// "1 route", "2 routes".
[[nodiscard]] std::string counted(uint64_t count, std::string_view noun);

// Asks on standard error, and reads the answer from standard input. Anything but yes is `rejected`.
Status confirm(std::string_view question);

// Columns are as wide as their widest cell.
void print_table(const std::vector<std::vector<std::string>>& rows);
// Its headers and body, indented, with nothing that a terminal would take for a command.
void print_content(const Sample& sample);

// A bar on standard error, if that is a terminal and the work takes a while. It goes with this object.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  // A `total` of 0 is unknown.
  void show(uint64_t done, uint64_t total);

 private:
  Clock::time_point next_ = Clock::now() + Millis(200);
  bool is_shown_ = false;
};

}  // namespace ackbridge::cli
