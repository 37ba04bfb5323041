#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "http/message.h"
#include "support/files.h"
#include "support/ports.h"
#include "support/process.h"

namespace ackbridge::test {

struct DaemonOptions {
  std::vector<std::string> environment;
  std::string program = build_path("ackbridge");
};

// `ackbridge run` on a config file of its own, started once constructed.
class Daemon {
 public:
  // A config without `admin:` gets a listener on admin_port(), which is also ${ADMIN_PORT}.
  explicit Daemon(std::string_view config, DaemonOptions options = {});

  // `environment` is for this start alone.
  void start(std::vector<std::string> environment = {});
  // Throws, with the log, if it ends or does not get ready.
  void wait_ready() const;
  // Sends SIGTERM, and returns the exit status.
  int stop();
  void kill();
  // Replaces the file, for the next start or reload.
  void configure(std::string_view config) const;

  // From the admin listener. The status is 0 if there is no answer.
  [[nodiscard]] http::Response get(std::string_view target) const;
  [[nodiscard]] bool ready() const;
  // The sum of the samples of `name` that have all of `labels`, each like `route="a"`.
  [[nodiscard]] double metric(std::string_view name, const std::vector<std::string>& labels = {}) const;
  // ackbridge_messages_total, since the last start.
  [[nodiscard]] size_t settled(std::string_view route, std::string_view outcome) const;
  // Standard error, of every start so far.
  [[nodiscard]] std::string log() const;

  [[nodiscard]] const Process& process() const { return *process_; }
  [[nodiscard]] std::string config_path() const { return folder_.path("ackbridge.yaml"); }
  [[nodiscard]] uint16_t admin_port() const { return admin_port_; }

 private:
  DaemonOptions options_;
  TempFolder folder_;
  uint16_t admin_port_ = free_port();
  std::string earlier_log_;
  std::optional<Process> process_;
};

}  // namespace ackbridge::test
