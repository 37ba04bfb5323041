#include <CLI/CLI.hpp>
#include <csignal>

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

  CLI::App& with_config(CLI::App& command) {
    command.add_option("-c,--config", arguments_.config, "The config file")
        ->envname("ACKBRIDGE_CONFIG")
        ->type_name("FILE")
        ->required();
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
