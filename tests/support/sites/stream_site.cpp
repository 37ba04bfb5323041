#include <fmt/format.h>

#include <set>

#include "support/sites/site.h"

namespace ackbridge::test {
namespace {

Sample sample_of(const StreamEntry& entry) {
  Sample sample;
  for (const auto& [name, value] : entry.fields) {
    if (name == "_payload" || name == "__data__") sample.body = value;
    if (name.starts_with("h:")) sample.headers.emplace_back(name.substr(2), value);
  }
  return sample;
}

class StreamSite final : public Site {
 public:
  StreamSite(std::function<uint16_t()> primary, std::function<std::string(uint16_t)> settings)
      : primary_(std::move(primary)), settings_(std::move(settings)), proxy_(primary_()) {}

  [[nodiscard]] bool is_queue() const override { return false; }

  [[nodiscard]] std::string settings(Via via) const override {
    return settings_(via == Via::proxy ? proxy_.port() : primary_());
  }

  Proxy& proxy() override { return proxy_; }

  void put(const std::string& name, std::span<const Sample> samples) override {
    std::vector<Words> commands;
    for (const auto& sample : samples) {
      auto& command = commands.emplace_back(Words{"XADD", name, "*", "_payload", sample.body});
      for (const auto& [header, value] : sample.headers)
        command.insert(command.end(), {"h:" + header, value});
    }
    client().pipeline(commands);
  }

  std::vector<Sample> take(const std::string& name) override {
    auto& from = positions_.try_emplace(name, "-").first->second;
    std::vector<Sample> samples;
    for (const auto& entry : client().entries(name, from, 10'000)) {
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
           client().entries(name, "(" + info->field("last-delivered-id").text, 1).empty();
  }

  std::vector<DeadLetter> dead_letters(const std::string& name, const std::string& group) override {
    std::vector<DeadLetter> letters;
    const bool is_cluster = client().call({"INFO", "cluster"}).text.contains("cluster_enabled:1");
    for (const auto& entry : client().entries((is_cluster ? "{" + name + "}" : name) + ":dead:" + group)) {
      letters.emplace_back(sample_of(entry).body, entry.field("dead:reason").value_or(""));
    }
    return letters;
  }

  Traces traces() override {
    Traces found;
    for (const auto& key : client().call({"KEYS", "ackbridge:*"}).items) {
      if (key.text.ends_with(":ledger")) found.consumer_names += names_in_ledger(key.text);
      // Each of these has one member that only keeps it from being empty.
      if (key.text.ends_with(":signers")) found.signers += client().call({"HLEN", key.text}).integer - 1;
      if (key.text.ends_with(":receipts")) found.receipts += client().call({"ZCARD", key.text}).integer - 1;
    }
    return found;
  }

 private:
  RedisClient& client() { return clients_.try_emplace(primary_(), primary_()).first->second; }

  size_t names_in_ledger(const std::string& ledger) {
    std::set<std::string> names;
    for (const auto& field : client().call({"HKEYS", ledger}).items) {
      if (const size_t colon = field.text.find(':'); colon != std::string::npos)
        names.insert(field.text.substr(colon));
    }
    return names.size();
  }

  std::optional<RedisReply> group_info(const std::string& name, const std::string& group) {
    for (const auto& info : client().try_call({"XINFO", "GROUPS", name}).items) {
      if (info.field("name").text == group) return info;
    }
    return std::nullopt;
  }

  std::function<uint16_t()> primary_;
  std::function<std::string(uint16_t)> settings_;
  std::map<uint16_t, RedisClient> clients_;
  Proxy proxy_;
  std::map<std::string, std::string> positions_;
};

}  // namespace

std::unique_ptr<Site> stream_site(std::shared_ptr<RedisServer> server) {
  return stream_site([server = std::move(server)] { return server->port(); },
                     [](uint16_t port) { return fmt::format("{{url: \"redis://127.0.0.1:{}\"}}", port); });
}

std::unique_ptr<Site> stream_site(std::function<uint16_t()> primary,
                                  std::function<std::string(uint16_t)> settings) {
  return std::make_unique<StreamSite>(std::move(primary), std::move(settings));
}

}  // namespace ackbridge::test
