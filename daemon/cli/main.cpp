#include <CLI/CLI.hpp>
#include <csignal>
#include <utility>

#include "cli/commands.h"

namespace {

using namespace ackbridge::cli;

class CommandLine {
 public:
  explicit CommandLine(char** raw) : arguments_{.raw = raw} {
    app_.set_version_flag("--version", "ackbridge " ACKBRIDGE_VERSION);
    app_.require_subcommand(1);

    with_config(
        add(app_, "run", run, "Run the routes until SIGTERM or SIGINT", "ackbridge run -c routes.yaml"))
        .add_flag("--forget-destination", arguments_.forget_destination,
                  "Take over inputs whose outputs may lie at a former destination");

    with_json(with_config(add(app_, "check", check, "Check a config file and its plugins",
                              "ackbridge check -c routes.yaml --connect")))
        .add_flag("--connect", arguments_.connect, "Check the brokers too");

    add_authoring();
    add_steering();
    add_dead_letters();
    add_messages();
  }

  int execute(int count) {
    try {
      app_.parse(count, arguments_.raw);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : exit_usage;
    }
    return chosen_(arguments_);
  }

 private:
  using Command = int (*)(const Arguments&);

  CLI::App& add(CLI::App& parent, const char* name, Command command, const char* summary,
                const char* example) {
    return *parent.add_subcommand(name, summary)
                ->footer(std::string("Example: ") + example)
                ->callback([this, command] { chosen_ = command; });
  }

  void add_authoring() {
    with_json(with_config(add(app_, "test", run_tests,
                              "Run the file's `tests:` against its handlers, with no broker",
                              "ackbridge test -c routes.yaml")))
        .add_option("NAME", arguments_.test_filter, "Only the tests whose name holds this text");

    CLI::App& plugin = *app_.add_subcommand("plugin", "Start or examine a plugin")
                            ->require_subcommand(1)
                            ->footer("Example: ackbridge plugin new greeter");
    with_json(add(plugin, "new", plugin_new, "Write a plugin project that builds as it is",
                  "ackbridge plugin new greeter"))
        .add_option("NAME", arguments_.plugin, "The new folder, which also names the plugin and its handler")
        ->required();
    with_json(add(plugin, "inspect", plugin_inspect, "Show a plugin's handlers, slots and contracts",
                  "ackbridge plugin inspect out/greeter.so"))
        .add_option("FILE", arguments_.plugin, "A plugin, or a folder of them")
        ->required();

    CLI::App& printed = add(app_, "schema", schema, "Print the config's JSON Schema, for editors",
                            "ackbridge schema > ackbridge.schema.json");
    with_json(printed)
        .add_flag("--markdown", arguments_.markdown, "Print the config reference instead")
        ->excludes("--json");
  }

  CLI::App& with_config(CLI::App& command) {
    command.add_option("-c,--config", arguments_.config, "The config file")
        ->envname("ACKBRIDGE_CONFIG")
        ->type_name("FILE")
        ->required();
    return command;
  }

  void add_steering() {
    CLI::App& status =
        with_json(with_config(add(app_, "status", show_status, "Show each route's state, lag and last error",
                                  "ackbridge status -c routes.yaml")));
    status.get_option("--config")->required(false);
    status.add_option("--url", arguments_.url, "The daemon's admin listener, in place of a config file")
        ->type_name("URL");
    status.add_option("--token", arguments_.token, "Its token, for --url")->envname("ACKBRIDGE_TOKEN");
    status.add_flag("--ready", arguments_.ready, "Exit with 1 unless the daemon answers and is ready");
    with_route(add(app_, "pause", pause_route,
                   "Stop reading for a route, on every daemon, until it is resumed",
                   "ackbridge pause shipping -c routes.yaml"));
    with_route(add(app_, "resume", resume_route, "Go on with a paused route",
                   "ackbridge resume shipping -c routes.yaml"));
    with_yes(with_route(add(app_, "replay", replay_route, "Handle old messages again, on purpose",
                            "ackbridge replay shipping --from 2027-01-31T12:00:00Z -c routes.yaml")))
        .add_option("--from", arguments_.from, "A message's id, a time with its zone, or `oldest`")
        ->type_name("ID|TIME|oldest")
        ->required();
  }

  void add_dead_letters() {
    CLI::App& dlq = *app_.add_subcommand("dlq", "List, replay or purge a route's dead letters")
                         ->require_subcommand(1)
                         ->footer("Example: ackbridge dlq list shipping -c routes.yaml");
    CLI::App& list =
        with_count(with_route(add(dlq, "list", list_dead_letters, "Show dead letters, oldest first",
                                  "ackbridge dlq list shipping -n 100 -c routes.yaml")));
    list.add_option("--after", arguments_.after, "Begin after this dead letter")->type_name("ID");
    with_route(add(dlq, "replay", replay_dead_letters,
                   "Give dead letters to their route again, and to no other",
                   "ackbridge dlq replay shipping -c routes.yaml"))
        .add_option("ID", arguments_.ids, "Only these; all of them if none is given");
    with_yes(with_route(add(dlq, "purge", purge_dead_letters, "Delete dead letters for good",
                            "ackbridge dlq purge shipping --yes -c routes.yaml")))
        .add_option("ID", arguments_.ids, "Only these; all of them if none is given");
  }

  void add_messages() {
    CLI::App& send = with_place(add(app_, "send", send_messages, "Put messages into a stream or queue",
                                    R"(ackbridge send redis:orders '{"id":7}' -c routes.yaml)"));
    // Otherwise CLI11 would read the body [1,2] as a list of two.
    send.allow_extras()->usage(
        "ackbridge send [OPTIONS] PLACE [BODY...]\n\nWithout a BODY, each line of standard input is one.");
    send.final_callback([this, &send] {
      chosen_ = send_messages;
      // Before a `--`, what begins with a dash is a mistyped option.
      bool are_all_bodies = false;
      for (std::string& word : send.remaining()) {
        if (word == "--" && !std::exchange(are_all_bodies, true)) continue;
        if (word.starts_with('-') && !are_all_bodies) throw CLI::ExtrasError({word});
        arguments_.bodies.push_back(std::move(word));
      }
    });
    send.add_option("-H,--header", arguments_.headers, "A header for each message")
        ->type_name("NAME=VALUE")
        ->allow_extra_args(false);
    send.add_option("--partition", arguments_.partition, "A queue's partition")->capture_default_str();
    send.add_option("--id", arguments_.id, "The id by which a queue refuses a repeat; for one message");
    with_count(with_place(add(app_, "tail", tail_messages, "Show the last messages, without consuming them",
                              "ackbridge tail queue:shipments -f -c routes.yaml")))
        .add_flag("-f,--follow", arguments_.follow, "Go on showing messages as they come");
  }

  CLI::App& with_route(CLI::App& command) {
    command.add_option("ROUTE", arguments_.target, "The route's name")->required();
    return with_json(with_config(command));
  }

  CLI::App& with_place(CLI::App& command) {
    command.add_option("PLACE", arguments_.target, "BROKER:NAME, or a route's name for its source")
        ->required();
    return with_json(with_config(command));
  }

  CLI::App& with_count(CLI::App& command) {
    command.add_option("-n,--count", arguments_.count, "How many to show")
        ->check(CLI::Range(0, 1'000'000'000))
        ->capture_default_str();
    return command;
  }

  CLI::App& with_yes(CLI::App& command) {
    command.add_flag("-y,--yes", arguments_.yes, "Do not ask first");
    return command;
  }

  CLI::App& with_json(CLI::App& command) {
    command.add_flag("--json", arguments_.json, "Print JSON");
    return command;
  }

  CLI::App app_{"Exactly-once routes between Redis Streams and a PostgreSQL queue.", "ackbridge"};
  Arguments arguments_;
  Command chosen_ = nullptr;
};

}  // namespace

int main(int count, char** raw) {
  std::signal(SIGPIPE, SIG_IGN);
  return CommandLine(raw).execute(count);
}
