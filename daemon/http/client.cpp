#include "http/client.h"

#include <httplib.h>

#include <csignal>

namespace ackbridge::http {
namespace {

constexpr size_t response_bytes_max = size_t{1} << 30;

std::string_view explain(httplib::Error error) {
  switch (error) {
    case httplib::Error::Connection:
      return "cannot connect";
    case httplib::Error::ConnectionTimeout:
      return "timed out while connecting";
    case httplib::Error::Write:
      return "the connection broke while sending";
    case httplib::Error::Canceled:
      return "the response is over the limit of 1 GiB";
    case httplib::Error::SSLConnection:
      return "the TLS handshake failed; does the server speak https?";
    case httplib::Error::SSLLoadingCerts:
      return "cannot load the CA certificates";
    case httplib::Error::SSLServerVerification:
      return "the server's certificate is not trusted, or is for another host name";
    case httplib::Error::SSLServerHostnameVerification:
      return "the server's certificate is for another host name";
    default:
      return "the connection broke or timed out before a response came";
  }
}

}  // namespace

struct Client::State {
  ClientOptions options;
  std::string origin;
  std::string prefix;
  std::unique_ptr<httplib::Client> client;  // Null if the URL is bad.
};

Client::Client(ClientOptions options) : state_(std::make_unique<State>(std::move(options))) {
  std::signal(SIGPIPE, SIG_IGN);  // OpenSSL writes without MSG_NOSIGNAL.
  const std::string& url = state_->options.url;
  if (!url.starts_with("http://") && !url.starts_with("https://")) return;
  state_->origin = url.substr(0, url.find('/', url.find("://") + 3));
  state_->prefix = url.substr(state_->origin.size());
  while (state_->prefix.ends_with('/')) state_->prefix.pop_back();
  if (state_->origin.ends_with('/') || url.find_first_of("@?# ") != std::string::npos) return;
  try {
    state_->client = std::make_unique<httplib::Client>(state_->origin);
  } catch (const std::exception&) {
    return;
  }
  httplib::Client& client = *state_->client;
  if (!client.is_valid()) {
    state_->client.reset();
    return;
  }
  client.set_keep_alive(true);
  client.set_tcp_nodelay(true);
  client.set_connection_timeout(state_->options.connect_timeout);
  client.set_write_timeout(state_->options.timeout);
  if (!state_->options.token.empty()) client.set_bearer_token_auth(state_->options.token);
  if (!state_->options.ca_file.empty()) client.set_ca_cert_path(state_->options.ca_file);
}

Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

Result<Response> Client::send(Call call) {
  if (!state_->client)
    return fail(Fault::config, "the URL is not of the form http[s]://host[:port][/prefix]");
  httplib::Request request;
  request.method = call.method;
  request.path = state_->prefix;
  request.path += call.target;
  request.body = std::move(call.body);
  for (const auto& [name, value] : call.headers) request.set_header(name, value);
  if (!request.body.empty() && !request.has_header("Content-Type")) {
    request.set_header("Content-Type", "application/json");
  }
  Response response;
  request.content_receiver = [&body = response.body](const char* bytes, size_t size, auto, auto total) {
    if (body.size() + size > response_bytes_max) return false;
    if (body.empty()) body.reserve(std::min<size_t>(total, response_bytes_max));
    body.append(bytes, size);
    return true;
  };

  state_->client->set_read_timeout(state_->options.timeout + call.wait);
  httplib::Response head;
  httplib::Error error = httplib::Error::Success;
  if (!state_->client->send(request, head, error)) {
    return fail(Fault::outage, "{}: {}", state_->origin, explain(error));
  }
  response.status = head.status;
  response.content_type = head.get_header_value("Content-Type");
  response.headers.assign(head.headers.begin(), head.headers.end());
  return response;
}

}  // namespace ackbridge::http
