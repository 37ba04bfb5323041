#include "faults/runner/sabotage.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <map>
#include <stdexcept>

namespace ackbridge::faults {
namespace {

struct Patch {
  std::string_view text;
  std::string_view replacement;  // No longer than the text.
};

const std::map<std::string, std::vector<Patch>> patches{
    {"fence",
     {{"redis.call('HEXISTS', KEYS[1], ARGV[1]) == 0", "false"},
      {"not group.permitted(group.caller) or not holds_its_entries()", "false"},
      {"PERFORM ackbridge.check_holder(p_group, p_holder);\n  ELSIF p_epoch <> '' THEN", "ELSIF false THEN"},
      {"THEN c.holder = p_holder", "THEN true"}}},
    {"receipts",
     {{"redis.call('ZADD', KEYS[2], 0, ARGV[2])", ""},
      {"INSERT INTO ackbridge.receipts VALUES (p_epoch, p_name, p_receipt, p_receipt_bytes)", "NULL"}}},
    {"guard", {{"stream.added ~= stream.count", "false"}}},
};

}  // namespace

std::vector<std::string> safeguards() {
  std::vector<std::string> names;
  names.reserve(patches.size());
  for (const auto& [name, list] : patches) names.push_back(name);
  return names;
}

std::string copy_daemon(const test::TempFolder& folder, const std::string& without) {
  auto bytes = test::read_file(test::build_path("ackbridge"));
  for (const auto& [text, replacement] : without.empty() ? std::vector<Patch>() : patches.at(without)) {
    size_t at = bytes.find(text);
    if (at == std::string::npos)
      throw std::runtime_error(fmt::format("update sabotage.cpp: the daemon has no `{}`", text));
    for (; at != std::string::npos; at = bytes.find(text, at)) {
      bytes.replace(at, text.size(), fmt::format("{:>{}}", replacement, text.size()));
    }
  }
  auto path = folder.write("ackbridge", bytes);
  chmod(path.c_str(), S_IRWXU);
  return path;
}

}  // namespace ackbridge::faults
