#include "cli/watcher.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <filesystem>
#include <set>
#include <utility>

namespace ackbridge::cli {
namespace {

std::string stamp_of_file(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return "missing";
  // A folder's own times also change with an editor's swap files.
  if (S_ISDIR(status.st_mode)) return fmt::format("folder {:o}", status.st_mode);
  // Reading a pipe again would find it empty.
  if (!S_ISREG(status.st_mode)) return "special";
  return fmt::format("{} {} {} {}.{}", status.st_dev, status.st_ino, status.st_size, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

std::string stamp_of(const std::string& path) {
  std::set<std::string> members;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(path, error), end; entry != end; entry.increment(error)) {
    const std::string extension = entry->path().extension();
    if (extension == ".so" || extension == ".yaml" || extension == ".yml") members.insert(entry->path());
  }
  std::string stamp = stamp_of_file(path);
  for (const std::string& member : members) stamp += '\n' + member + '\n' + stamp_of_file(member);
  return stamp;
}

}  // namespace

void Watcher::begin_reading() { read_ = look(); }

void Watcher::watch(const std::vector<std::string>& paths) {
  Stamps kept;
  for (const std::string& path : paths) kept[path] = read_.contains(path) ? read_[path] : stamp_of(path);
  read_ = std::move(kept);
}

bool Watcher::has_settled_change() {
  const Stamps before = std::exchange(seen_, look());
  return seen_ != read_ && seen_ == before;
}

Watcher::Stamps Watcher::look() const {
  Stamps stamps;
  for (const auto& [path, stamp] : read_) stamps[path] = stamp_of(path);
  return stamps;
}

}  // namespace ackbridge::cli
