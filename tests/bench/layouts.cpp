// Stream to stream, decoding each entry in a layout and encoding it again.
#include "bench/layouts.h"

#include <fmt/format.h>

#include <stdexcept>

#include "bench/drain.h"

namespace ackbridge::bench {
namespace {

test::Pairs entry_in(const std::string& layout, size_t n, const Workload& workload) {
  using namespace std::string_literals;
  const test::Sample made = sample(n, workload);
  if (layout == "ruststream") return {{"_payload", made.body}};
  if (layout == "bento") return {{"body", made.body}};
  if (layout == "faststream")
    return {{"__data__", "\211BIN\r\n\032\n\0\1\0\0\0\x12\0\0\0\x14\0\0"s + made.body}};
  if (layout == "watermill") {
    return {{"_watermill_message_uuid", fmt::format("{:036}", n)}, {"metadata", ""}, {"payload", made.body}};
  }
  const size_t pad_at = made.body.rfind('"', made.body.size() - 3) + 1;
  test::Pairs fields{{"n", std::to_string(n)},
                     {"key", made.partition},
                     {"pad", made.body.substr(pad_at, made.body.size() - 2 - pad_at)}};
  if (layout != "fields") fields.emplace_back("_class", "shop.Order");
  if (layout != "spring_jdk") return fields;
  for (auto& [name, value] : fields) {
    for (std::string* text : {&name, &value}) {
      text->insert(
          0, "\xac\xed\0\5t"s + static_cast<char>(text->size() >> 8U) + static_cast<char>(text->size()));
    }
  }
  return fields;
}

Measurement recode(Stage& stage, const std::string& layout) {
  load_in_layout(stage, layout);
  test::Rig rig(test::stream_site(stage.redis), nullptr);
  const std::string format = "format: " + layout;
  auto measured = time_daemons(
      stage, rig.config({.source = format, .slot = format, .via = test::Via::direct}), stage.workload.count);
  test::RedisClient& redis = stage.redis->client();
  if (!rig.drained() || redis.length("out") != stage.workload.count)
    throw std::runtime_error("the counts differ");
  std::string from = "-";
  for (size_t n = 0; n < stage.workload.count;) {
    for (const test::StreamEntry& entry : redis.entries("out", from, 2000)) {
      if (entry.fields != entry_in(layout, n++, stage.workload))
        throw std::runtime_error(entry.id + " differs");
      from = "(" + entry.id;
    }
  }
  return measured;
}

Case layout_case(const std::string& layout, bool by_default = true) {
  return {"layout-" + layout, fmt::format("stream to stream, read and written as `{}`", layout),
          [=](Stage& stage) { return recode(stage, layout); }, by_default, plain_case};
}

const Cases layout_cases{layout_case("ruststream"),       layout_case("bento"),  layout_case("faststream"),
                         layout_case("watermill"),        layout_case("fields"), layout_case("spring"),
                         layout_case("spring_jdk", false)};

}  // namespace

void load_in_layout(Stage& stage, const std::string& layout) {
  std::vector<test::Words> commands;
  for (size_t n = 0; n < stage.workload.count; ++n) {
    test::Words& command = commands.emplace_back(test::Words{"XADD", "in", "*"});
    for (auto& [name, value] : entry_in(layout, n, stage.workload)) {
      command.push_back(std::move(name));
      command.push_back(std::move(value));
    }
    if (commands.size() < 2000 && n + 1 < stage.workload.count) continue;
    stage.redis->client().pipeline(std::exchange(commands, {}));
  }
}

}  // namespace ackbridge::bench
