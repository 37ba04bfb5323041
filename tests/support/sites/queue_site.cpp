#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>
#include <stdexcept>

#include "http/client.h"
#include "support/daemon/daemon.h"
#include "support/sites/site.h"
#include "support/sites/sql.h"

namespace ackbridge::test {
namespace {

constexpr char payload_separator = 30;

std::string payload_of(const Sample& sample) {
  if (sample.headers.empty()) return sample.body;
  std::string members;
  for (const auto& [name, value] : sample.headers) members += fmt::format(R"(,"{}":"{}")", name, value);
  return fmt::format(R"({},"_headers":{{{}}}}})", sample.body.substr(0, sample.body.rfind('}')),
                     members.substr(1));
}

// Pushes go to a daemon without routes, which no test disturbs. Everything else is read from the tables,
// so that no code under test stands between a test and what is stored.
class QueueSite final : public Site {
 public:
  // With `remote_settings`, daemons reach it through that same daemon, as a remote queue.
  QueueSite(PostgresServer& server, const DaemonOptions& clerk, std::optional<std::string> remote_settings)
      : server_(server),
        remote_settings_(std::move(remote_settings)),
        database_(server.create_database()),
        sql_(server.url(database_)),
        proxy_(remote_settings_ ? api_port_ : server.port()),
        clerk_(fmt::format(R"(brokers: {{queue: {{url: "{}", serve: {{listen: "127.0.0.1:{}"}}}}}})",
                           server.url(database_), api_port_),
               clerk),
        api_({.url = fmt::format("http://127.0.0.1:{}", api_port_)}) {
    clerk_.wait_ready();
  }

  [[nodiscard]] bool is_queue() const override { return true; }

  [[nodiscard]] std::string settings(Via via) const override {
    if (remote_settings_) {
      return fmt::format("{{url: \"http://127.0.0.1:{}\", {}}}",
                         via == Via::proxy ? proxy_.port() : api_port_, *remote_settings_);
    }
    return fmt::format("{{url: \"{}\"}}",
                       server_.url(database_, via == Via::proxy ? proxy_.port() : server_.port()));
  }

  Proxy& proxy() override { return proxy_; }
  Daemon* server() override { return &clerk_; }

  void put(const std::string& name, std::span<const Sample> samples) override {
    std::string items;
    for (const auto& sample : samples) {
      items += fmt::format(R"({}{{"queue":"{}","partition":"{}","payload":{}}})", items.empty() ? "" : ",",
                           name, sample.partition.empty() ? "Default" : sample.partition, payload_of(sample));
    }
    const auto reply = api_.post("/api/v1/push", R"({"items":[)" + items + "]}");
    if (reply && reply->status == 201) return;
    throw std::runtime_error(
        fmt::format("a push failed: {}\n{}", reply ? reply->body : reply.error().message, clerk_.log()));
  }

  std::vector<Sample> take(const std::string& name) override {
    auto& offsets = offsets_[name];
    std::vector<std::string> members;
    members.reserve(offsets.size());
    for (const auto& [id, offset] : offsets) members.push_back(fmt::format(R"("{}":{})", id, offset));
    std::vector<Sample> samples;
    for (const auto& row : sql_.rows(std::string(sql::segments_after),
                                     {name, fmt::format("{{{}}}", fmt::join(members, ","))})) {
      offsets[row[0]] = row[2];
      for (const auto payload : std::views::split(row[3], payload_separator)) {
        samples.push_back({.body = {payload.begin(), payload.end()}, .partition = row[1]});
      }
    }
    return samples;
  }

  bool has_group(const std::string& name, const std::string& group) override {
    return sql_.number(std::string(sql::has_group), {name, group}) > 0;
  }

  bool drained(const std::string& name, const std::string& group) override {
    return unacknowledged(name, group) == 0;
  }

  size_t unacknowledged(const std::string& name, const std::string& group) override {
    return sql_.number(std::string(sql::unacknowledged), {name, group});
  }

  std::vector<DeadLetter> dead_letters(const std::string& name, const std::string& group) override {
    std::vector<DeadLetter> letters;
    for (const auto& row : sql_.rows(std::string(sql::dead_letters), {name, group}))
      letters.emplace_back(row[0], row[1]);
    return letters;
  }

  Traces traces() override {
    const auto counts = sql_.rows(std::string(sql::traces)).front();
    return {std::stoul(counts[0]), std::stoul(counts[1]), std::stoul(counts[2])};
  }

 private:
  PostgresServer& server_;
  std::optional<std::string> remote_settings_;
  std::string database_;
  Sql sql_;
  uint16_t api_port_ = free_port();
  Proxy proxy_;
  Daemon clerk_;
  http::Client api_;
  std::map<std::string, std::map<std::string, std::string>> offsets_;
};

}  // namespace

std::unique_ptr<Site> queue_site(PostgresServer& server, const DaemonOptions& clerk) {
  return std::make_unique<QueueSite>(server, clerk, std::nullopt);
}

std::unique_ptr<Site> remote_site(const std::string& protocol, PostgresServer& server,
                                  const DaemonOptions& clerk) {
  return std::make_unique<QueueSite>(server, clerk, "protocol: " + protocol);
}

}  // namespace ackbridge::test
