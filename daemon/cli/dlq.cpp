#include "admin/reports.h"
#include "cli/desk.h"
#include "cli/terminal.h"

namespace ackbridge::cli {
namespace {

using Removal = admin::Steering::Removal;

void print_dead_letter(const DeadLetter& letter) {
  const Sample& message = letter.message;
  fmt::print("{}  {}  message {}{}, {}\n  reason: {}\n", printable(letter.id, 500),
             admin::format_time(message.time), printable(message.id),
             message.partition.empty() ? "" : " of " + printable(message.partition),
             counted(letter.attempts, "attempt"), printable(letter.reason, 2000));
  print_content(message);
}

Status print_dead_letters(const Desk& desk) {
  constexpr size_t page_max = 200;
  const Arguments& arguments = desk.arguments;
  VALUE_OR_RETURN(steering, desk.steering(arguments.target));
  VALUE_OR_RETURN(backlog, steering.backlog());
  std::string after = arguments.after;
  size_t shown = 0;
  while (shown < arguments.count) {
    VALUE_OR_RETURN(letters, steering.dead_letters(after, std::min(arguments.count - shown, page_max)));
    if (letters.empty()) break;
    for (const DeadLetter& letter : letters)
      arguments.json ? fmt::print("{}\n", admin::to_json(letter).text()) : print_dead_letter(letter);
    shown += letters.size();
    after = letters.back().id;
  }
  std::ignore = std::fflush(stdout);
  const bool may_have_more = shown > 0 && shown == arguments.count && shown < backlog.dead_letters;
  fmt::print(stderr, "{} of {}{}\n", shown, counted(backlog.dead_letters, "dead letter"),
             may_have_more ? "; for the next: --after " + printable(after, 500) : "");
  return {};
}

Status remove_dead_letters(const Desk& desk, Removal removal) {
  const Arguments& arguments = desk.arguments;
  const std::vector<std::string>& ids = arguments.ids;
  VALUE_OR_RETURN(steering, desk.steering(arguments.target));
  if (removal == Removal::purge && !arguments.yes) {
    VALUE_OR_RETURN(backlog, steering.backlog());
    if (const uint64_t count = ids.empty() ? backlog.dead_letters : ids.size(); count > 0) {
      RETURN_IF_FAILED(confirm(
          fmt::format("Delete {} of route `{}` for good?", counted(count, "dead letter"), arguments.target)));
    }
  }
  const auto remove_all = [&] {
    ProgressBar bar;
    return steering.remove_all(removal, [&](uint64_t done, uint64_t total) { bar.show(done, total); });
  };
  VALUE_OR_RETURN(count, ids.empty() ? remove_all() : steering.remove(removal, ids));
  const char* verb = removal == Removal::replay ? "replayed" : "purged";
  desk.answer(JsonObject().add(verb, count), fmt::format("{} {}", verb, counted(count, "dead letter")));
  if (count >= ids.size()) return {};
  return fail(Fault::rejected, "route `{}` has no dead letter for {}; `dlq list` begins each with its id",
              arguments.target, counted(ids.size() - count, "id"));
}

}  // namespace

int list_dead_letters(const Arguments& arguments) { return at_desk(arguments, print_dead_letters); }

int replay_dead_letters(const Arguments& arguments) {
  return at_desk(arguments, [](const Desk& desk) { return remove_dead_letters(desk, Removal::replay); });
}

int purge_dead_letters(const Arguments& arguments) {
  return at_desk(arguments, [](const Desk& desk) { return remove_dead_letters(desk, Removal::purge); });
}

}  // namespace ackbridge::cli
