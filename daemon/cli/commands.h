// One function for each command. Each returns the exit status.
#pragma once

#include <string>
#include <vector>

namespace ackbridge::cli {

inline constexpr int exit_failure = 1;
inline constexpr int exit_usage = 2;
inline constexpr int exit_config = 78;

// The command line. A command reads only what main() offers for it.
struct Arguments {
  char** raw = nullptr;
  std::string config;
  std::string plugin;
  std::string test_filter;
  bool markdown = false;
  bool json = false;
  bool connect = false;
  bool forget_destination = false;
  bool ready = false;
  bool yes = false;
  bool follow = false;
  std::string target;  // A route; for `send` and `tail` also BROKER:NAME.
  std::vector<std::string> ids;
  std::string url;
  std::string token;
  std::string after;
  std::string from;
  size_t count = 20;
  std::vector<std::string> bodies;
  std::vector<std::string> headers;
  std::string partition = "Default";
  std::string id;
};

int run(const Arguments& arguments);
int run_tests(const Arguments& arguments);
int plugin_new(const Arguments& arguments);
int plugin_inspect(const Arguments& arguments);
int schema(const Arguments& arguments);
int check(const Arguments& arguments);
int show_status(const Arguments& arguments);
int list_dead_letters(const Arguments& arguments);
int replay_dead_letters(const Arguments& arguments);
int purge_dead_letters(const Arguments& arguments);
int pause_route(const Arguments& arguments);
int resume_route(const Arguments& arguments);
int replay_route(const Arguments& arguments);
int send_messages(const Arguments& arguments);
int tail_messages(const Arguments& arguments);

}  // namespace ackbridge::cli
