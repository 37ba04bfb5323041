#include <dirent.h>
#include <elf.h>
#include <sys/stat.h>

#include "integration/plugin/rig.h"

namespace ackbridge::plugin {
namespace {

std::string refusal_of(const std::string& file) {
  const Status added = Catalog().add_file(file);
  REQUIRE_FALSE(added);
  CHECK(added.error().fault == Fault::config);
  CHECK(added.error().message.contains(file));
  return added.error().message;
}

size_t open_descriptors() {
  DIR* const folder = opendir("/proc/self/fd");
  size_t count = 0;
  while (readdir(folder) != nullptr) ++count;
  closedir(folder);
  return count;
}

TEST_CASE("a flawed plugin is refused with its file and the cause") {
  for (const auto& [flaw, cause] : {std::pair{"no_entry", "not an ackbridge plugin"},
                                    {"other_version", "ABI version 99, and this ackbridge has 1"},
                                    {"newer_host", "needs a newer ackbridge"},
                                    {"missing_symbol", "undefined symbol: function_of_another_library"},
                                    {"crashes", "(Aborted): no licence file"},
                                    {"exits", "as it loads (exit status"},
                                    {"twin_slots", "needs a name of its own"}}) {
    const std::string message = refusal_of(test_plugin(fmt::format("flawed_{}", flaw)));
    CHECK_MESSAGE(message.contains(cause), message);
  }
}

TEST_CASE("a half-copied plugin is refused, wherever it was cut") {
  const test::TempFolder folder;
  const std::string whole = test::read_file(test::build_path("plugins/examples.so"));
  std::vector<size_t> sizes = {0, 3, 63, 64, 2000, whole.size() - 1};
  for (size_t size = 4096; size < whole.size(); size += 4096) sizes.push_back(size);
  for (const size_t size : sizes) {
    CHECK(refusal_of(folder.write("cut.so", whole.substr(0, size))).contains("incomplete"));
  }
  const std::string preallocated = whole.substr(0, 2000) + std::string(whole.size() - 2000, '\0');
  CHECK(refusal_of(folder.write("zeros.so", preallocated)).contains("incomplete"));
}

TEST_CASE("what is no shared object for this machine is refused") {
  const test::TempFolder folder;
  std::string foreign = test::read_file(test_plugin("pinned_2"));
  foreign[offsetof(Elf64_Ehdr, e_machine)] = EM_SPARC;
  REQUIRE(mkfifo(folder.path("pipe.so").c_str(), 0600) == 0);
  CHECK(refusal_of(folder.write("foreign.so", foreign)).contains("another kind of processor"));
  CHECK(refusal_of(folder.write("text.so", "int main() {}")).contains("not a shared object"));
  CHECK(refusal_of(folder.path("pipe.so")).contains("not a regular file"));
  CHECK(refusal_of(folder.path("absent.so")).contains("No such file"));
}

TEST_CASE("a folder gives an error for each bad file, and loads the rest") {
  const test::TempFolder folder;
  const std::string sound = test::read_file(test_plugin("pinned_2"));
  for (const char* name : {"a.so", "b.so"}) folder.write(name, sound);
  for (const char* name : {"c.so", ".hidden.so", "notes.txt", "a.so.old"}) folder.write(name, "junk");
  Catalog loaded;
  const std::vector<Error> errors = loaded.add_folder(folder.path());
  REQUIRE(errors.size() == 2);
  CHECK(
      errors[0].message.contains(fmt::format("b.so`: handler `pinned` is in `{}` too", folder.path("a.so"))));
  CHECK(errors[1].message.contains("c.so"));
  CHECK(loaded.handlers().size() == 1);
  CHECK(loaded.add_folder(folder.path("absent")).at(0).message.contains("No such file"));
  CHECK(loaded.bind("other", "{}", "r").error().message == "no plugin has a handler `other`");
}

TEST_CASE("a plugin or a folder that everyone can write is refused") {
  const test::TempFolder folder;
  const std::string file = folder.write("a.so", test::read_file(test_plugin("pinned_2")));
  REQUIRE(chmod(file.c_str(), 0666) == 0);
  CHECK(refusal_of(file).contains("everyone can write"));
  REQUIRE(chmod(file.c_str(), 0664) + chmod(folder.path().c_str(), 01777) == 0);
  Catalog loaded;
  CHECK(loaded.add_folder(folder.path()).at(0).message.contains("everyone can write"));
  CHECK(loaded.handlers().empty());
}

TEST_CASE("a handler's content hash follows its file's bytes") {
  const auto hash_of = [](const char* version) {
    Catalog loaded;
    REQUIRE(loaded.add_file(test_plugin(version)));
    return loaded.handlers().at(0).content_hash;
  };
  CHECK(hash_of("pinned_2") == hash_of("pinned_2"));
  CHECK(hash_of("pinned_2") != hash_of("pinned_1"));
}

TEST_CASE("an overwritten plugin keeps running, and a reload has new code and new state") {
  const test::TempFolder folder;
  const auto load = [&](const char* version) {
    Catalog loaded;
    REQUIRE(loaded.add_file(folder.write("plugin.so", test::read_file(test_plugin(version)))));
    return std::make_unique<Rig>("pinned", "{}", loaded);
  };
  auto first = load("pinned_1");
  CHECK(first->answer("") == "1:1");
  auto second = load("pinned_2");
  CHECK(first->answer("") == "1:2");
  CHECK(second->answer("") == "2:1");
  folder.write("plugin.so", "");
  CHECK(second->answer("") == "2:2");

  // The first version cannot be unloaded, and must not be taken for the next.
  first.reset();
  second.reset();
  const size_t descriptors = open_descriptors();
  for (int reload = 0; reload < 3; ++reload) CHECK(load("pinned_2")->answer("") == "2:1");
  CHECK(open_descriptors() == descriptors);
}

TEST_CASE("the host refuses a spent transaction, and whatever else would lose outputs") {
  Rig rig("careless");
  CHECK(rig.answer("keep to the rules") == "x");
  CHECK(rig.run("keep").kind == Kind::ack);
  for (const auto& [mistake, reason] : {std::pair{"commit kept", "already committed"},
                                        {"commit twice", "already committed"},
                                        {"add late", "already committed"},
                                        {"abort late", "already committed"},
                                        {"no such txn", "already committed"},
                                        {"no such slot", "a slot that it does not declare"},
                                        {"no such input", "an input that this call does not have"},
                                        {"no size", "`struct_size`"},
                                        {"no outcome", "no outcome"},
                                        {"odd outcome", "unknown outcome"}}) {
    const Outcome outcome = rig.run(mistake);
    CHECK(outcome.kind == Kind::error);
    CHECK_MESSAGE(outcome.reason.contains(reason), outcome.reason);
    CHECK(rig.blocks == Lines{"out: x"});
  }
}

}  // namespace
}  // namespace ackbridge::plugin
