#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/clock.h"
#include "core/result.h"
#include "http/message.h"

namespace ackbridge::http {

struct ClientOptions {
  std::string url;  // http[s]://host[:port][/prefix]
  std::string token;
  std::string ca_file;  // Empty: the system's roots. The host name is always verified.
  Millis connect_timeout{5'000};
  Millis timeout{30'000};  // The longest silence of the server within a request.
};

struct Call {
  std::string_view method = "GET";
  std::string_view target;  // Path and query, already percent-encoded.
  std::string body;         // JSON, unless `headers` has a Content-Type.
  Pairs headers;
  Millis wait{0};  // Added to the timeout, for a long poll.
};

// One keep-alive connection, made when needed. One thread at a time.
// Any status is a success here. A failure is an `outage`, after which the request may have been carried
// out, or `config` for a bad URL. A request is never sent twice, and no redirect is followed.
class Client {
 public:
  explicit Client(ClientOptions options);
  Client(Client&&) noexcept;
  Client& operator=(Client&&) noexcept;
  ~Client();

  Result<Response> send(Call call);
  Result<Response> get(std::string_view target) { return send({.target = target}); }
  Result<Response> post(std::string_view target, std::string body) {
    return send({.method = "POST", .target = target, .body = std::move(body)});
  }

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ackbridge::http
