#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ackbridge/abi.h"
#include "plugin/catalog.h"
#include "plugin/descriptor.h"

namespace ackbridge::plugin {

// One plugin, loaded from a private copy in memory: its file may be overwritten, and no folder needs
// to be writable or executable.
class Library {
 public:
  // The error is the cause alone, without the file's name.
  static Result<std::shared_ptr<const Library>> load(const std::string& file);

  explicit Library(Descriptor copy) : copy_(std::move(copy)) {}
  Library(const Library&) = delete;
  ~Library();

  [[nodiscard]] const std::vector<HandlerInfo>& handlers() const { return handlers_; }
  [[nodiscard]] const ab_handler& functions(size_t index) const { return *plugin_->handlers[index]; }

 private:
  Status open(const std::string& file, uint64_t content_hash);

  Descriptor copy_;
  void* handle_ = nullptr;
  const ab_plugin* plugin_ = nullptr;
  std::vector<HandlerInfo> handlers_;
};

}  // namespace ackbridge::plugin
