// Like all of tests/support, these throw std::runtime_error when they fail.
#pragma once

#include <string>
#include <string_view>

namespace ackbridge::test {

// A new folder, removed with all that it holds.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::string path(std::string_view name) const;
  // Makes the folders in `name` too. Returns the file's path.
  std::string write(std::string_view name, std::string_view bytes) const;

 private:
  std::string path_;
};

std::string read_file(const std::string& path);

// Absolute paths in the checkout and in the build folder: build_path("plugins").
std::string source_path(std::string_view relative);
std::string build_path(std::string_view relative);

}  // namespace ackbridge::test
