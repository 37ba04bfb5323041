#include "config/files.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

namespace ackbridge::config {

namespace fs = std::filesystem;

Result<std::string> read_file(const std::string& path, size_t bytes_max) {
  const auto cause = [] { return fail(Fault::config, "{}", std::generic_category().message(errno)); };
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file) return cause();
  std::string text;
  std::array<char, 16384> block{};
  while (const size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    text.append(block.data(), count);
    if (text.size() > bytes_max) return fail(Fault::config, "it is larger than {} MiB", bytes_max >> 20);
  }
  if (std::ferror(file.get()) != 0) return cause();
  return text;
}

std::string beside(const std::string& file, const std::string& path) {
  std::error_code ignored;
  // Symbolic links stay, because a mounted config is updated by swapping one; so `..` must stay too.
  fs::path joined;
  for (const fs::path& step : fs::absolute(file, ignored).parent_path() / path) {
    if (step != "." && !step.empty()) joined /= step;
  }
  return joined;
}

std::string default_plugin_folder() {
  std::error_code ignored;
  const fs::path own_folder = fs::read_symlink("/proc/self/exe", ignored).parent_path();
  for (const char* relative : {"plugins", ACKBRIDGE_INSTALLED_PLUGINS}) {
    const fs::path folder = (own_folder / relative).lexically_normal();
    if (fs::is_directory(folder, ignored)) return folder;
  }
  return {};
}

}  // namespace ackbridge::config
