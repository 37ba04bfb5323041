#include "plugin/catalog.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "plugin/binding.h"
#include "plugin/library.h"

namespace ackbridge::plugin {

std::vector<Error> Catalog::add_folder(const std::string& folder) {
  namespace fs = std::filesystem;
  std::error_code error;
  std::set<std::string> files;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    // Copying tools write to hidden names first.
    const std::string name = entry->path().filename();
    if (name.ends_with(".so") && !name.starts_with('.')) files.insert(entry->path());
  }
  if (error)
    return {fail(Fault::config, "cannot read the plugin folder `{}`: {}", folder, error.message()).error()};

  if ((fs::status(folder, error).permissions() & fs::perms::others_write) != fs::perms::none) {
    return {fail(Fault::config,
                 "everyone can write to the plugin folder `{}`, and so run code in the daemon; use `chmod "
                 "o-w` on it, or another folder",
                 folder)
                .error()};
  }

  std::vector<Error> errors;
  for (const std::string& file : files) {
    if (const Status added = add_file(file); !added) errors.push_back(added.error());
  }
  return errors;
}

Status Catalog::add_file(const std::string& file) {
  const auto library = Library::load(file);
  if (!library) return fail(Fault::config, "plugin `{}`: {}", file, library.error().message);
  const std::vector<HandlerInfo>& offered = (*library)->handlers();
  for (const HandlerInfo& handler : offered) {
    if (const HandlerInfo* other = find(handler.name)) {
      return fail(Fault::config,
                  "plugin `{}`: handler `{}` is in `{}` too; remove one of the files, or rename a handler",
                  file, handler.name, other->file);
    }
  }
  for (size_t index = 0; index < offered.size(); ++index) {
    handlers_.push_back(offered[index]);
    origins_.push_back({*library, index});
  }
  return {};
}

const HandlerInfo* Catalog::find(std::string_view name) const {
  const auto found = std::ranges::find(handlers_, name, &HandlerInfo::name);
  return found == handlers_.end() ? nullptr : &*found;
}

std::expected<std::unique_ptr<Handler>, Refusal> Catalog::bind(std::string_view name,
                                                               std::string_view options,
                                                               std::string_view route) const {
  const HandlerInfo* handler = find(name);
  if (handler == nullptr) return std::unexpected(Refusal{fmt::format("no plugin has a handler `{}`", name)});
  const Origin& origin = origins_[static_cast<size_t>(handler - handlers_.data())];
  return bind_handler(origin.library, origin.index, options, route);
}

}  // namespace ackbridge::plugin
