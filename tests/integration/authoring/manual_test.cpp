// Follows docs/handlers.md as its reader would.
#include "integration/authoring/tools.h"
#include "support/redis.h"

namespace ackbridge::test {
namespace {

struct CodeBlock {
  std::string language;
  std::string text;
};

std::vector<CodeBlock> code_blocks(std::string_view page) {
  constexpr std::string_view fence = "\n```";
  std::vector<CodeBlock> blocks;
  for (size_t at = page.find(fence); at != std::string_view::npos; at = page.find(fence)) {
    page.remove_prefix(at + fence.size());
    const size_t first = page.find('\n') + 1;
    const size_t end = page.find(fence) + 1;
    blocks.push_back({std::string(page.substr(0, first - 1)), std::string(page.substr(first, end - first))});
    page.remove_prefix(end + fence.size() - 1);
  }
  return blocks;
}

// A file's block begins with its name, in a comment.
void write_block(const CodeBlock& block, const TempFolder& folder) {
  const size_t name = block.text.find(' ') + 1;
  folder.write(block.text.substr(name, block.text.find('\n') - name), block.text);
}

TEST_CASE("the tutorial works as written, with the system's own compiler") {
  const std::string page = read_file(source_path("docs/handlers.md"));
  const RedisServer redis;
  const TempFolder folder;
  const std::string prelude =
      fmt::format("redis-cli() {{ command redis-cli -p {} \"$@\"; }}\n", redis.port());
  std::string output;
  size_t outputs_checked = 0;
  for (const CodeBlock& block : code_blocks(page.substr(0, page.find("\n## ", page.find("## Tutorial"))))) {
    if (block.language == "sh") {
      output = shell(prelude + block.text, folder, {"REDIS_URL=" + redis.url(), "CXX=" SYSTEM_CXX});
    } else if (block.language == "text") {
      check_holds(output, block.text);
      ++outputs_checked;
    } else {
      write_block(block, folder);
    }
  }
  CHECK(outputs_checked == 2);
}

TEST_CASE("all the manual's code compiles without a warning, and loads when Clang has built it") {
  const TempFolder folder;
  REQUIRE(run_ackbridge({"plugin", "new", "shop"}, folder.path()).status == 0);
  std::string code;
  for (const CodeBlock& block : code_blocks(read_file(source_path("docs/handlers.md")))) {
    if (block.language == "cpp") code += block.text;
    if (block.language == "yaml") write_block(block, folder);
  }
  folder.write("shop/handler.cpp", code);

  const std::string flags = "-Wall -Wextra -Werror";
  shell(fmt::format(R"("$CXX" -std=c++20 -fsyntax-only {} -isystem "$SDK/include" shop/handler.cpp)", flags),
        folder, {"CXX=" SYSTEM_CXX, "SDK=" + build_path("sdk")});
  const std::string output = shell(
      "cmake -S shop -B out -DCMAKE_BUILD_TYPE=None\ncmake --build out\n"
      "ackbridge test -c shop/routes.yaml\nackbridge plugin inspect out",
      folder, {"CXX=" CLANG_CXX, "CXXFLAGS=" + flags});
  check_holds(output, "2 passed, 0 failed");
  check_holds(output, "with headers {x-request-id: string, priority: enum(low|high)?}");
  check_holds(read_file(folder.path("out/compile_commands.json")), "-Werror=consumed");
}

}  // namespace
}  // namespace ackbridge::test
