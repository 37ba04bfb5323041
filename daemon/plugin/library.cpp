#include "plugin/library.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <xxhash.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <functional>
#include <system_error>

#include "core/json_text.h"
#include "plugin/elf_image.h"

namespace ackbridge::plugin {
namespace {

constexpr off_t file_bytes_max = off_t{1} << 30;
constexpr unsigned load_seconds_max = 20;  // The unit's watchdog, which is not fed meanwhile, allows 30.

std::unexpected<Error> system_failure(std::string_view what) {
  return fail(Fault::config, "{}: {}", what, std::generic_category().message(errno));
}

Result<std::string> read_whole(const Descriptor& file) {
  struct stat before{};
  struct stat after{};
  if (!file || fstat(file.get(), &before) != 0) return system_failure("cannot read it");
  if (!S_ISREG(before.st_mode)) return fail(Fault::config, "it is not a regular file");
  if (before.st_size > file_bytes_max)
    return fail(Fault::config, "it is larger than {} MiB", file_bytes_max >> 20);
  std::string bytes(static_cast<size_t>(before.st_size), '\0');
  const ssize_t count = pread(file.get(), bytes.data(), bytes.size(), 0);
  if (count < 0 || fstat(file.get(), &after) != 0) return system_failure("cannot read it");
  const auto version = [](const struct stat& of) {
    return std::tie(of.st_size, of.st_mtim.tv_sec, of.st_mtim.tv_nsec);
  };
  if (count != before.st_size || version(before) != version(after)) {
    return fail(Fault::config, "it changed while it was read, as if it were still being copied");
  }
  return bytes;
}

Result<std::string> read_image(const std::string& file) {
  const Descriptor opened(open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  VALUE_OR_RETURN(image, read_whole(opened));
  if (struct stat status{}; fstat(opened.get(), &status) == 0 && (status.st_mode & S_IWOTH) != 0) {
    return fail(Fault::config,
                "everyone can write to it, and so run code in the daemon; use `chmod o-w` on it");
  }
  RETURN_IF_FAILED(prepare_elf_image(image));
  return std::move(image);
}

Result<Descriptor> private_copy(const std::string& file, std::string_view image) {
  constexpr size_t label_max = 200;  // The label shows in profiles and memory maps.
  Descriptor copy(memfd_create(file.substr(file.rfind('/') + 1, label_max).c_str(), MFD_CLOEXEC));
  if (!copy || write(copy.get(), image.data(), image.size()) != std::ssize(image)) {
    return system_failure("cannot copy it into memory");
  }
  return copy;
}

// Loading runs the plugin's static constructors. A child goes first, so that they cannot end the daemon.
Status survives_in_child(const std::function<void()>& load) {
  const Descriptor errors(memfd_create("errors", MFD_CLOEXEC));
  const pid_t child = errors ? fork() : -1;
  if (child < 0) return system_failure("cannot start a process to try it in");
  if (child == 0) {
    dup2(errors.get(), STDOUT_FILENO);
    dup2(errors.get(), STDERR_FILENO);
    for (int number = 1; number < SIGRTMIN; ++number) std::signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    alarm(load_seconds_max);
    [&]() noexcept { load(); }();
    raise(SIGKILL);  // Unlike any exit status, a plugin does not end this way by accident.
  }

  int status = 0;
  if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) return system_failure("cannot try it in a process");
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  if (signal == SIGKILL) return {};
  if (signal == SIGALRM) return fail(Fault::config, "it takes more than {} s to load", load_seconds_max);
  std::string last_words = read_whole(errors).value_or("");
  std::ranges::replace(last_words, '\n', ' ');
  return fail(Fault::config, "it ends the process as it loads ({}){}{}",
              signal != 0 ? strsignal(signal) : fmt::format("exit status {}", WEXITSTATUS(status)),
              last_words.empty() ? "" : ": ", printable(last_words, 500));
}

std::string text_of(const char* text) { return text != nullptr ? printable(text, std::string::npos) : ""; }

MessageContract contract_of(const ab_contract& contract) {
  return {text_of(contract.body), text_of(contract.headers)};
}

Result<HandlerInfo> describe(const ab_handler* handler, const std::string& file) {
  if (handler == nullptr || handler->struct_size < sizeof(ab_handler) || text_of(handler->name).empty() ||
      handler->handle == nullptr) {
    return fail(Fault::config, "one of its handlers lacks `struct_size`, `name` or `handle`");
  }
  HandlerInfo info{.name = text_of(handler->name),
                   .file = file,
                   .input = contract_of(handler->input),
                   .options = text_of(handler->options),
                   .batch_max = std::max<size_t>(handler->batch_max, 1)};
  for (const ab_slot& slot : std::span(handler->slots, handler->slot_count)) {
    const std::string name = text_of(slot.name);
    if (name.empty() || std::ranges::contains(info.slots, name, &SlotInfo::name)) {
      return fail(Fault::config, "each slot of handler `{}` needs a name of its own, unlike `{}`", info.name,
                  name);
    }
    info.slots.push_back({name});
    for (const ab_contract& admitted : std::span(slot.admits, slot.admit_count)) {
      info.slots.back().admits.push_back(contract_of(admitted));
    }
  }
  return info;
}

}  // namespace

Result<std::shared_ptr<const Library>> Library::load(const std::string& file) {
  VALUE_OR_RETURN(image, read_image(file));
  VALUE_OR_RETURN(copy, private_copy(file, image));
  const uint64_t hash = XXH3_64bits(image.data(), image.size());
  auto library = std::make_shared<Library>(std::move(copy));
  RETURN_IF_FAILED(survives_in_child([&] { std::ignore = library->open(file, hash); }));
  RETURN_IF_FAILED(library->open(file, hash));
  return library;
}

Status Library::open(const std::string& file, uint64_t content_hash) {
  const std::string path = copy_.path();
  handle_ = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle_ == nullptr) {
    std::string_view cause = dlerror();
    if (cause.starts_with(path + ": ")) cause.remove_prefix(path.size() + 2);
    return fail(Fault::config, "it cannot be loaded: {}", cause);
  }
  const auto entry = reinterpret_cast<decltype(&ackbridge_plugin)>(dlsym(handle_, "ackbridge_plugin"));
  plugin_ = entry != nullptr ? entry() : nullptr;
  if (plugin_ == nullptr) {
    return fail(Fault::config,
                "it is not an ackbridge plugin, as it has no `ackbridge_plugin`; move it elsewhere");
  }
  if (plugin_->abi_version != AB_ABI_VERSION) {
    return fail(Fault::config, "it has ABI version {}, and this ackbridge has {}; rebuild it with this SDK",
                plugin_->abi_version, AB_ABI_VERSION);
  }
  if (plugin_->struct_size < sizeof(ab_plugin))
    return fail(Fault::config, "its `ab_plugin` lacks `struct_size`");
  if (plugin_->host_size > sizeof(ab_host)) {
    return fail(Fault::config, "it needs a newer ackbridge; upgrade, or rebuild it with this SDK");
  }
  if (plugin_->handler_count == 0)
    return fail(Fault::config, "it has no handlers; add `AB_HANDLER(name);` after each");
  for (const ab_handler* handler : std::span(plugin_->handlers, plugin_->handler_count)) {
    VALUE_OR_RETURN(info, describe(handler, file));
    if (std::ranges::contains(handlers_, info.name, &HandlerInfo::name)) {
      return fail(Fault::config, "it has two handlers named `{}`", info.name);
    }
    info.content_hash = content_hash;
    handlers_.push_back(std::move(info));
  }
  return {};
}

Library::~Library() {
  if (handle_ == nullptr) return;
  dlclose(handle_);
  // The loader knows a library by its path. If this one stays loaded, no other may get its number.
  if (void* const still_loaded = dlopen(copy_.path().c_str(), RTLD_NOW | RTLD_NOLOAD)) {
    dlclose(still_loaded);
    copy_.release();
  }
}

}  // namespace ackbridge::plugin
