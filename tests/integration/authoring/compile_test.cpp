#include <map>
#include <sstream>

#include "integration/authoring/tools.h"

namespace ackbridge::test {
namespace {

std::string mistakes_file() { return source_path("tests/integration/authoring/cases/mistakes.cc"); }

Finished compile_mistakes(const std::string& compiler, const std::string& flag) {
  std::vector<std::string> command{compiler, "-std=c++20",   "-fsyntax-only", "-I", build_path("sdk/include"),
                                   flag,     mistakes_file()};
  if (compiler == CLANG_CXX) {
    command.insert(command.end(), {"-Werror=consumed", "-ferror-limit=0", "-fno-caret-diagnostics"});
  } else {
    command.emplace_back("-fno-diagnostics-show-caret");
  }
  return run({.arguments = command, .environment = {"LC_ALL=C"}}, build_patience);
}

size_t errors_with(const std::string& report, const std::string& words) {
  size_t count = 0;
  std::istringstream lines(report);
  for (std::string line; std::getline(lines, line);)
    count += line.contains(" error: ") && line.contains(words) ? 1 : 0;
  return count;
}

// One run of the compiler serves every case that has the mark.
void check_refusals(const Finished& compiled, const std::string& mark) {
  INFO(compiled.errors);
  CHECK(compiled.status == 1);
  std::map<std::string, size_t> expected;
  std::istringstream source(read_file(mistakes_file()));
  int number = 1;
  for (std::string line; std::getline(source, line); ++number) {
    const size_t at = line.find(mark);
    if (at == std::string::npos) continue;
    CHECK_MESSAGE(compiled.errors.contains(fmt::format("mistakes.cc:{}:", number)), line);
    ++expected[line.substr(at + mark.size())];
  }
  REQUIRE(!expected.empty());
  for (const auto& [words, count] : expected)
    CHECK_MESSAGE(errors_with(compiled.errors, words) >= count, words);
}

TEST_CASE("each mistake that must not compile has a twin that does") {
  for (const char* compiler : {SYSTEM_CXX, CLANG_CXX}) {
    const Finished compiled = compile_mistakes(compiler, "-Werror");
    CHECK_MESSAGE(compiled.status == 0, compiled.errors);
  }
}

TEST_CASE("GCC and Clang refuse wrong types, missing headers, nested contracts and misused transactions") {
  for (const char* compiler : {SYSTEM_CXX, CLANG_CXX})
    check_refusals(compile_mistakes(compiler, "-DTYPES"), "// types: ");
}

TEST_CASE("Clang refuses an owned transaction that is used after it was settled") {
  check_refusals(compile_mistakes(CLANG_CXX, "-DTYPESTATE"), "// typestate: ");
}

}  // namespace
}  // namespace ackbridge::test
