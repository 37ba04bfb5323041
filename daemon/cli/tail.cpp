#include <thread>

#include "admin/reports.h"
#include "cli/desk.h"
#include "cli/terminal.h"

namespace ackbridge::cli {
namespace {

void print_sample(const Sample& sample) {
  fmt::print("{}  {}{}\n", printable(sample.id), admin::format_time(sample.time),
             sample.partition.empty() ? "" : "  " + printable(sample.partition));
  print_content(sample);
}

Status follow_messages(const Desk& desk) {
  constexpr size_t first_max = 100'000;
  constexpr size_t later_max = 1000;
  const Arguments& arguments = desk.arguments;
  if (arguments.count > first_max) return fail(Fault::rejected, "--count is at most {}", first_max);
  VALUE_OR_RETURN(place, desk.place(arguments.target));
  VALUE_OR_RETURN(console, place.broker.broker->make_console(place.subscription));
  for (size_t count = arguments.count;; count = later_max) {
    VALUE_OR_RETURN(samples, console->follow(count));
    for (const Sample& sample : samples)
      arguments.json ? fmt::print("{}\n", admin::to_json(sample).text()) : print_sample(sample);
    if (std::fflush(stdout) != 0 || !arguments.follow) return {};
    if (samples.empty()) std::this_thread::sleep_for(Millis(200));
  }
}

}  // namespace

int tail_messages(const Arguments& arguments) { return at_desk(arguments, follow_messages); }

}  // namespace ackbridge::cli
