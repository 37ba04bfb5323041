// The handlers of every loaded plugin.
#pragma once

#include <expected>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/handler.h"
#include "core/result.h"

namespace ackbridge::plugin {

// Contracts are text for people, such as `{id: u64, items: [string]}`. Empty: there is none.
struct MessageContract {
  std::string body;
  std::string headers;
};

struct SlotInfo {
  std::string name;
  std::vector<MessageContract> admits;
};

struct HandlerInfo {
  std::string name;
  std::string file;
  MessageContract input;
  std::string options;
  std::vector<SlotInfo> slots;  // In the order of Handler::slots().
  size_t batch_max = 1;
  uint64_t content_hash = 0;  // Of its file.
};

// Why a handler refuses its options.
struct Refusal {
  std::string message;
  std::string option;  // The one at fault, if known.
  int line = 0;        // Within that option's text, from 1, if known.
};

class Library;

// Each plugin is a private copy in memory, so its file may change or go. One thread at a time.
class Catalog {
 public:
  // Loads every `*.so` of `folder`. Returns an error for each file that is no sound plugin, or that
  // repeats a handler's name; the others stay loaded.
  [[nodiscard]] std::vector<Error> add_folder(const std::string& folder);
  Status add_file(const std::string& file);

  [[nodiscard]] const std::vector<HandlerInfo>& handlers() const { return handlers_; }
  // Null if no plugin has that handler.
  [[nodiscard]] const HandlerInfo* find(std::string_view name) const;

  // Checks `options`, a JSON object, and runs no set-up, so it suits an offline check. `route` is for
  // the log. The handler and its workers keep their plugin loaded, and may outlive the catalog.
  [[nodiscard]] std::expected<std::unique_ptr<Handler>, Refusal> bind(std::string_view name,
                                                                      std::string_view options,
                                                                      std::string_view route) const;

 private:
  struct Origin {
    std::shared_ptr<const Library> library;
    size_t index = 0;
  };

  std::vector<HandlerInfo> handlers_;
  std::vector<Origin> origins_;  // One for each of `handlers_`.
};

}  // namespace ackbridge::plugin
