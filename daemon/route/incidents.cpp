#include "route/incidents.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <string>
#include <tuple>
#include <vector>

#include "core/log.h"
#include "route/precedent.h"

namespace ackbridge::route::incidents {
namespace {

constexpr const char* notes_variable = "ACKBRIDGE_INCIDENTS_FD";
constexpr size_t notes_max = 100'000;
// A note's cause is one of these, or a signal's number.
constexpr int hang = -1;
constexpr int called_exit = -2;

struct Note {
  uint64_t origin;
  Position position;
  uint32_t failures;  // Ties the note to one run: once that failure is stored, the note matches no more.
  int16_t cause;
  int16_t alone;

  [[nodiscard]] auto subject() const { return std::tuple(origin, position, failures); }
};

int notes_file = -1;
char** program_arguments = nullptr;
std::array<char, PATH_MAX> program_path{};
std::vector<Note> inherited;  // By subject.

thread_local std::span<const Input* const> blamed_inputs;

// Safe in a signal handler.
void write_notes(std::span<const Input* const> inputs, int cause) {
  for (const Input* input : inputs) {
    const Note note{input->batch->origin, input->position, input->failures, static_cast<int16_t>(cause),
                    static_cast<int16_t>(inputs.size() == 1)};
    std::ignore = write(notes_file, &note, sizeof note);
  }
}

void restart_if_blamed(int cause) {
  if (blamed_inputs.empty()) return;
  write_notes(blamed_inputs, cause);
  restart();
}

void on_fatal_signal(int number, siginfo_t* info, void*) {
  const bool sent_by_another = info->si_code <= 0 && info->si_pid != getpid();
  if (!sent_by_another) restart_if_blamed(number);
  std::signal(number, SIG_DFL);
  std::raise(number);
}

std::string describe(int cause) {
  if (cause == hang) return "the handler did not return within its timeout";
  if (cause == called_exit) return "the handler called exit()";
  return fmt::format("the handler crashed with SIG{}", sigabbrev_np(cause));
}

void read_notes() {
  struct stat status{};
  if (fstat(notes_file, &status) != 0 || status.st_size == 0) return;
  const size_t written = static_cast<size_t>(status.st_size) / sizeof(Note);
  inherited.resize(std::min(written, notes_max));
  std::ignore = pread(notes_file, inherited.data(), inherited.size() * sizeof(Note),
                      static_cast<off_t>((written - inherited.size()) * sizeof(Note)));
  if (!inherited.empty()) log::error("restarted, because {}", describe(inherited.back().cause));
  std::ranges::stable_sort(inherited, {}, &Note::subject);
}

}  // namespace

bool install(char** arguments) {
  program_arguments = arguments;
  std::ignore = readlink("/proc/self/exe", program_path.data(), program_path.size() - 1);
  if (const char* number = std::getenv(notes_variable)) {
    notes_file = static_cast<int>(std::strtol(number, nullptr, 10));
    read_notes();
  } else {
    notes_file = memfd_create("ackbridge-incidents", 0);
    fcntl(notes_file, F_SETFL, O_APPEND);
    setenv(notes_variable, std::to_string(notes_file).c_str(), 1);
  }
  fcntl(notes_file, F_SETFD, FD_CLOEXEC);

  struct sigaction action{};
  action.sa_sigaction = on_fatal_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int number : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP})
    sigaction(number, &action, nullptr);
  return !inherited.empty();
}

void restart() {
  close_range(STDERR_FILENO + 1, UINT_MAX, CLOSE_RANGE_CLOEXEC);
  fcntl(notes_file, F_SETFD, 0);
  execv(program_path.data(), program_arguments);
  _exit(EXIT_FAILURE);
}

uint64_t origin_of(const Subscription& route, std::string_view epoch) {
  const std::string subject = fmt::format("{}\n{}\n{}", route.route, route.name, epoch);
  return XXH3_64bits(subject.data(), subject.size());
}

void mark(Batch& batch, uint64_t origin) {
  batch.origin = origin;
  if (inherited.empty()) return;
  for (Input& input : batch.inputs) {
    const auto notes = std::ranges::equal_range(inherited, std::tuple(origin, input.position, input.failures),
                                                {}, &Note::subject);
    if (notes.empty() || input.precedent != nullptr) continue;
    const Note& last = notes.back();
    Precedent& precedent = batch.arena.make<Precedent>(1).front();
    precedent.kind = last.alone != 0 ? Precedent::Kind::fatal : Precedent::Kind::suspect;
    precedent.reason = batch.arena.copy(describe(last.cause));
    input.precedent = &precedent;
  }
}

void note_hang(std::span<const Input* const> inputs) { write_notes(inputs, hang); }

Blame::Blame(std::span<const Input* const> inputs) { blamed_inputs = inputs; }

Blame::~Blame() { blamed_inputs = {}; }

void prepare_thread() {
  struct Guard {
    Guard() {
      const stack_t stack{.ss_sp = memory.get(), .ss_size = size};
      sigaltstack(&stack, &former);
    }
    // exit() destroys its own thread's objects first, before any that other threads still use.
    ~Guard() {
      restart_if_blamed(called_exit);
      sigaltstack(&former, nullptr);
    }

    size_t size = 64 << 10;
    std::unique_ptr<char[]> memory = std::make_unique_for_overwrite<char[]>(size);
    stack_t former{};
  };
  if (program_arguments == nullptr) return;
  thread_local const Guard guard;
}

}  // namespace ackbridge::route::incidents
