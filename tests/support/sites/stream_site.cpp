#include <fmt/format.h>

#include "support/sites/site.h"

namespace ackbridge::test {
namespace {

Sample sample_of(const StreamEntry& entry) {
  Sample sample;
  for (const auto& [name, value] : entry.fields) {
    if (name == "_payload") sample.body = value;
    if (name.starts_with("h:")) sample.headers.emplace_back(name.substr(2), value);
  }
  return sample;
}

class StreamSite final : public Site {
 public:
  explicit StreamSite(std::shared_ptr<RedisServer> server)
      : server_(std::move(server)), client_(server_->port()), proxy_(server_->port()) {}

  [[nodiscard]] bool is_queue() const override { return false; }

  [[nodiscard]] std::string settings(Via via) const override {
    return fmt::format("{{url: \"redis://127.0.0.1:{}\"}}",
                       via == Via::proxy ? proxy_.port() : server_->port());
  }

  Proxy& proxy() override { return proxy_; }

  void put(const std::string& name, std::span<const Sample> samples) override {
    std::vector<Words> commands;
    for (const auto& sample : samples) {
      auto& command = commands.emplace_back(Words{"XADD", name, "*", "_payload", sample.body});
      for (const auto& [header, value] : sample.headers)
        command.insert(command.end(), {"h:" + header, value});
    }
    client_.pipeline(commands);
  }

  std::vector<Sample> take(const std::string& name) override {
    auto& from = positions_.try_emplace(name, "-").first->second;
    std::vector<Sample> samples;
    for (const auto& entry : client_.entries(name, from, 10'000)) {
      samples.push_back(sample_of(entry));
      from = "(" + entry.id;
    }
    return samples;
  }

  bool has_group(const std::string& name, const std::string& group) override {
    return group_info(name, group).has_value();
  }

  bool drained(const std::string& name, const std::string& group) override {
    const auto info = group_info(name, group);
    return info && info->field("pending").integer == 0 &&
           client_.entries(name, "(" + info->field("last-delivered-id").text, 1).empty();
  }

  std::vector<DeadLetter> dead_letters(const std::string& name, const std::string& group) override {
    std::vector<DeadLetter> letters;
    for (const auto& entry : client_.entries(fmt::format("{}:dead:{}", name, group))) {
      letters.emplace_back(sample_of(entry).body, entry.field("dead:reason").value_or(""));
    }
    return letters;
  }

 private:
  std::optional<RedisReply> group_info(const std::string& name, const std::string& group) {
    for (const auto& info : client_.try_call({"XINFO", "GROUPS", name}).items) {
      if (info.field("name").text == group) return info;
    }
    return std::nullopt;
  }

  std::shared_ptr<RedisServer> server_;
  RedisClient client_;
  Proxy proxy_;
  std::map<std::string, std::string> positions_;
};

}  // namespace

std::unique_ptr<Site> stream_site(std::shared_ptr<RedisServer> server) {
  return std::make_unique<StreamSite>(std::move(server));
}

}  // namespace ackbridge::test
