// A broker as its producers, consumers and operators see it, so that one test runs on every kind.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "support/daemon/daemon.h"
#include "support/postgres.h"
#include "support/proxy.h"
#include "support/redis.h"

namespace ackbridge::test {

struct Sample {
  std::string body;       // For a queue: the JSON payload, which holds the headers once they are stored.
  Pairs headers;          // To put them in a queue, they must be plain text and the body an object.
  std::string partition;  // Streams have none.
};

struct DeadLetter {
  std::string body;
  std::string reason;
};

// What daemons keep in a broker for their own use, over all groups.
struct Traces {
  size_t consumer_names = 0;
  size_t signers = 0;
  size_t receipts = 0;
};

enum class Via { proxy, direct };

// One thread at a time. `name` is a stream or queue.
class Site {
 public:
  virtual ~Site() = default;

  [[nodiscard]] virtual bool is_queue() const = 0;
  // Its entry under `brokers:`, as a flow mapping. The calls below never use the proxy.
  [[nodiscard]] virtual std::string settings(Via via) const = 0;
  virtual Proxy& proxy() = 0;

  virtual void put(const std::string& name, std::span<const Sample> samples) = 0;
  // Some of what was stored since the last call, in order for each partition. Empty if there is nothing.
  virtual std::vector<Sample> take(const std::string& name) = 0;
  virtual bool has_group(const std::string& name, const std::string& group) = 0;
  // Whether the group has acknowledged every message.
  virtual bool drained(const std::string& name, const std::string& group) = 0;
  virtual std::vector<DeadLetter> dead_letters(const std::string& name, const std::string& group) = 0;
  // Only a queue counts them.
  virtual size_t unacknowledged(const std::string& /*name*/, const std::string& /*group*/) { return 0; }
  virtual Traces traces() { return {}; }
  // The daemon that serves it over HTTP, if any.
  virtual Daemon* server() { return nullptr; }

  // Everything stored so far. Use either this or take().
  const std::vector<Sample>& stored(const std::string& name) {
    auto& all = stored_[name];
    for (auto more = take(name); !more.empty(); more = take(name))
      all.insert(all.end(), more.begin(), more.end());
    return all;
  }

  // `stream: NAME` or `queue: NAME`.
  [[nodiscard]] std::string place(const std::string& name) const {
    return (is_queue() ? "queue: " : "stream: ") + name;
  }

 private:
  std::map<std::string, std::vector<Sample>> stored_;
};

std::unique_ptr<Site> stream_site(std::shared_ptr<RedisServer> server = std::make_shared<RedisServer>());
// For other topologies. `primary` gives the port that holds the streams now, and `settings` the broker's
// entry for a port that leads there. What they capture lives as long as the site.
std::unique_ptr<Site> stream_site(std::function<uint16_t()> primary,
                                  std::function<std::string(uint16_t)> settings);
// In a new database of `server`.
std::unique_ptr<Site> queue_site(PostgresServer& server = PostgresServer::shared(),
                                 const DaemonOptions& clerk = {});
// The same, served by another daemon. Its proxy stands before that daemon.
std::unique_ptr<Site> remote_site(const std::string& protocol = "auto",
                                  PostgresServer& server = PostgresServer::shared(),
                                  const DaemonOptions& clerk = {});

}  // namespace ackbridge::test
