#include "queue/remote/link.h"

#include <algorithm>
#include <charconv>

#include "core/json_text.h"

namespace ackbridge::queue::remote {
namespace {

using namespace std::chrono_literals;

constexpr size_t idle_connections_max = 16;

std::chrono::seconds retry_after(const http::Response& response) {
  const std::string_view text = response.header("Retry-After").value_or("");
  unsigned seconds = 0;
  std::from_chars(text.begin(), text.end(), seconds);
  return std::chrono::seconds(std::min(seconds, 300U));
}

}  // namespace

Link::Link(std::string broker_name, const config::Remote& settings)
    : name_(std::move(broker_name)),
      options_{.url = settings.url, .token = settings.token, .ca_file = settings.ca_file, .timeout = 20s} {}

Result<http::Response> Link::ask(http::Call call) {
  std::unique_lock lock(mutex_);
  if (Clock::now() < quiet_until_)
    return failure(Fault::outage, "the server asked for a pause (Retry-After)");
  if (idle_.empty()) idle_.emplace_back(options_);
  http::Client client = std::move(idle_.back());
  idle_.pop_back();
  lock.unlock();

  auto response = client.send(std::move(call));
  lock.lock();
  if (!response) {
    idle_.clear();  // What broke this connection has most likely broken those too.
    return failure(response.error().fault, response.error().message);
  }
  if (idle_.size() < idle_connections_max) idle_.push_back(std::move(client));
  const int status = response->status;
  if (status == 429 || status == 503) quiet_until_ = Clock::now() + retry_after(*response);
  if (status == 401 || status == 403 || status == 429 || status >= 500) return refusal(*response);
  return response;
}

Result<std::string> Link::expect(http::Call call) {
  VALUE_OR_RETURN(response, ask(std::move(call)));
  if (response.status / 100 != 2) return refusal(response);
  return std::move(response.body);
}

std::unexpected<Error> Link::failure(Fault fault, std::string_view cause) const {
  return fail(fault, "broker `{}`: {}", name_, cause);
}

std::unexpected<Error> Link::refusal(const http::Response& response) const {
  const bool is_about_token = response.status == 401 || response.status == 403;
  return failure(Fault::outage,
                 fmt::format("{} answers {}: {}{}", url(), response.status, printable(response.body),
                             is_about_token ? "; give it a `token` that may read and write" : ""));
}

}  // namespace ackbridge::queue::remote
