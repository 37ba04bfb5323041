#include <fnmatch.h>

#include <sstream>

#include "cli/desk.h"
#include "cli/terminal.h"

namespace ackbridge::cli {
namespace {

Result<Rewind> parse_rewind(const std::string& text) {
  if (text == "oldest") return Oldest{};
  if (text.empty()) return fail(Fault::rejected, "--from is empty");
  if (fnmatch("[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]*", text.c_str(), 0) != 0) return text;

  std::string spelt = text;
  if (spelt.size() > 10 && spelt[10] == ' ') spelt[10] = 'T';
  if (spelt.ends_with('Z')) spelt.replace(spelt.size() - 1, 1, "+00:00");
  for (const char* format : {"%FT%T%Ez", "%FT%T%z", "%FT%R%Ez"}) {
    std::istringstream stream(spelt);
    std::chrono::sys_time<std::chrono::nanoseconds> time;
    if (stream >> std::chrono::parse(format, time) && stream.peek() == EOF)
      return std::chrono::floor<Millis>(time);
  }
  return fail(Fault::rejected,
              "`{}` is no time with a zone; write it like 2027-01-31T12:00:00Z or 2027-01-31T13:00:00+01:00",
              printable(text));
}

Status rewind_route(const Desk& desk) {
  const Arguments& arguments = desk.arguments;
  VALUE_OR_RETURN(from, parse_rewind(arguments.from));
  VALUE_OR_RETURN(steering, desk.steering(arguments.target));
  if (!arguments.yes) {
    RETURN_IF_FAILED(confirm(
        fmt::format("Route `{}` will handle every message from {} again, and store its outputs again. Go on?",
                    arguments.target, printable(arguments.from))));
  }
  RETURN_IF_FAILED(steering.rewind(from));
  desk.answer(JsonObject().add("route", arguments.target).add("from", arguments.from),
              fmt::format("route `{}` replays from {}", arguments.target, printable(arguments.from)));
  return {};
}

}  // namespace

int replay_route(const Arguments& arguments) { return at_desk(arguments, rewind_route); }

}  // namespace ackbridge::cli
