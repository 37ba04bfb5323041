#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "config/remote.h"
#include "http/client.h"

namespace ackbridge::queue::remote {

// The connections to one server. Any thread.
class Link {
 public:
  Link(std::string broker_name, const config::Remote& settings);

  // Any status is an answer, except those that say "not now" or "not you".
  Result<http::Response> ask(http::Call call);
  // The body of a 2xx answer.
  Result<std::string> expect(http::Call call);
  Result<std::string> post(std::string_view target, std::string body) {
    return expect({.method = "POST", .target = target, .body = std::move(body)});
  }

  [[nodiscard]] const std::string& url() const { return options_.url; }
  [[nodiscard]] std::unexpected<Error> failure(Fault fault, std::string_view cause) const;

 private:
  [[nodiscard]] std::unexpected<Error> refusal(const http::Response& response) const;

  const std::string name_;
  const http::ClientOptions options_;
  std::mutex mutex_;
  std::vector<http::Client> idle_;
  Clock::time_point quiet_until_;  // As the server asked with Retry-After.
};

}  // namespace ackbridge::queue::remote
