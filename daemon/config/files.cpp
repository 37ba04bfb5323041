#include "config/files.h"

#include <algorithm>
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

std::vector<std::string> yaml_files_at(const std::string& path) {
  std::error_code error;
  if (!fs::is_directory(path, error)) return {path};
  std::vector<std::string> files;
  for (fs::directory_iterator entry(path, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    if ((name.ends_with(".yaml") || name.ends_with(".yml")) && !name.starts_with('.'))
      files.push_back(entry->path());
  }
  if (error) return {};
  std::ranges::sort(files);
  return files;
}

std::string shipped_folder(const std::string& name) {
  std::error_code ignored;
  const fs::path own_folder = fs::read_symlink("/proc/self/exe", ignored).parent_path();
  for (const char* relative : {".", ACKBRIDGE_INSTALLED_FILES}) {
    const fs::path folder = (own_folder / relative / name).lexically_normal();
    if (fs::is_directory(folder, ignored)) return folder;
  }
  return {};
}

}  // namespace ackbridge::config
