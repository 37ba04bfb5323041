#include "support/process.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <memory>
#include <stdexcept>

#include "support/files.h"

namespace ackbridge::test {
namespace {

// A file never fills up as a pipe does, so nothing has to drain it.
int memory_file(std::string_view bytes = {}) {
  const int file = memfd_create("child", MFD_CLOEXEC);
  if (file < 0 || pwrite(file, bytes.data(), bytes.size(), 0) != std::ssize(bytes)) {
    throw std::runtime_error("cannot make a memory file");
  }
  fcntl(file, F_SETFL, O_APPEND);
  return file;
}

std::string contents(int file) { return read_file(fmt::format("/proc/self/fd/{}", file)); }

std::vector<char*> pointers(const std::vector<std::string>& texts) {
  std::vector<char*> list;
  list.reserve(texts.size() + 1);
  for (const auto& text : texts) list.push_back(const_cast<char*>(text.c_str()));
  list.push_back(nullptr);
  return list;
}

std::vector<std::string> environment_with(const std::vector<std::string>& settings) {
  auto all = settings;
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string_view setting = *inherited;
    const auto name = setting.substr(0, setting.find('=') + 1);
    if (std::ranges::none_of(settings, [&](const auto& own) { return own.starts_with(name); })) {
      all.emplace_back(setting);
    }
  }
  return all;
}

pid_t spawn(const Command& command, int output, int errors) {
  const auto environment = environment_with(command.environment);
  const auto argv = pointers(command.arguments);
  const auto envp = pointers(environment);
  const auto complaint = fmt::format("cannot run {}; is it on the PATH of `./dev exec`?\n", argv[0]);
  const int input = memory_file(command.input);
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child != 0) {
    close(input);
    return child;
  }
  prctl(PR_SET_PDEATHSIG, command.end_signal);
  if (getppid() != parent) _exit(127);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  std::signal(SIGPIPE, SIG_DFL);
  dup2(input, STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(errors, STDERR_FILENO);
  closefrom(STDERR_FILENO + 1);
  if (command.folder.empty() || chdir(command.folder.c_str()) == 0)
    execvpe(argv[0], argv.data(), envp.data());
  std::ignore = write(STDERR_FILENO, complaint.data(), complaint.size());
  _exit(127);
}

size_t status_bytes(pid_t pid, std::string_view label) {
  const auto status = read_file(fmt::format("/proc/{}/status", pid));
  return std::stoul(status.substr(status.find(label) + label.size())) * 1024;
}

// Numbered as in proc_pid_stat(5). 0 if the process has gone.
long stat_field(pid_t pid, int number) try {
  const auto stat = read_file(fmt::format("/proc/{}/stat", pid));
  size_t at = stat.rfind(')');
  for (int field = 2; field < number; ++field) at = stat.find(' ', at) + 1;
  return std::stol(stat.substr(at));
} catch (const std::exception&) {
  return 0;
}

double own_cpu_seconds(pid_t pid) {
  clockid_t clock{};
  timespec used{};
  if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) != 0) return 0;
  return static_cast<double>(used.tv_sec) + (static_cast<double>(used.tv_nsec) / 1e9);
}

// Most children are killed, or expected to fail, so their exit status would not show a sanitizer's report.
void abort_if_reported(const std::string& errors) {
  if (!errors.contains("Sanitizer: ") && !errors.contains(": runtime error: ")) return;
  fmt::print(stderr, "a sanitizer reported in a child process:\n{}", errors);
  std::abort();
}

}  // namespace

Process::Process(const Command& command)
    : output_(memory_file()), errors_(memory_file()), end_signal_(command.end_signal) {
  // The kernel sends the end signal when the forking thread ends, so each child has a thread of its own.
  parent_ = std::jthread([this, &command] {
    pid_ = spawn(command, output_, errors_);
    pid_.notify_all();
    if (pid_ < 0) return;
    // Not reaped yet, so that the pid cannot pass to a stranger while signal() may use it.
    siginfo_t end{};
    while (waitid(P_PID, pid_, &end, WEXITED | WNOWAIT) != 0 && errno == EINTR) continue;
    status_ = end.si_status + (end.si_code == CLD_EXITED ? 0 : 128);
  });
  pid_.wait(0);
  if (pid_ < 0) throw std::runtime_error("cannot fork");
}

Process::~Process() {
  signal(end_signal_);
  signal(SIGCONT);
  parent_.join();
  waitpid(pid_, nullptr, 0);
  abort_if_reported(errors());
  close(output_);
  close(errors_);
}

void Process::signal(int number) const { kill(pid_, number); }

int Process::wait(Millis limit) const {
  if (!eventually(limit, [&] { return !running(); })) {
    throw std::runtime_error(fmt::format("the process did not end:\n{}{}", output(), errors()));
  }
  return status_;
}

int Process::stop(int signal_number) const {
  signal(signal_number);
  return wait();
}

std::string Process::output() const { return contents(output_); }
std::string Process::errors() const { return contents(errors_); }

size_t Process::peak_memory_bytes() const { return status_bytes(pid_, "VmHWM:"); }
size_t Process::memory_bytes() const { return status_bytes(pid_, "VmRSS:"); }

double Process::cpu_seconds() const {
  constexpr int parent_field = 4;
  constexpr int reaped_user_field = 16;
  constexpr int reaped_system_field = 17;
  const long reaped = stat_field(pid_, reaped_user_field) + stat_field(pid_, reaped_system_field);
  double seconds =
      own_cpu_seconds(pid_) + (static_cast<double>(reaped) / static_cast<double>(sysconf(_SC_CLK_TCK)));
  const std::unique_ptr<DIR, int (*)(DIR*)> processes(opendir("/proc"), closedir);
  while (const dirent* entry = readdir(processes.get())) {
    const auto other = static_cast<pid_t>(std::strtol(entry->d_name, nullptr, 10));
    if (other > 0 && stat_field(other, parent_field) == pid_) seconds += own_cpu_seconds(other);
  }
  return seconds;
}

Finished run(const Command& command, Millis limit) {
  const Process process(command);
  const int status = process.wait(limit);
  return {status, process.output(), process.errors()};
}

}  // namespace ackbridge::test
