#include "fixture.h"

#include <stdexcept>

#include "queue/store/store.h"

namespace ackbridge::queue {

struct Json::Parsed {
  http::Response response;
  Result<json::Document> document = json::Document::parse(response.body, {.depth = 8});

  [[noreturn]] void lacks(std::string_view what) const {
    throw std::runtime_error(
        fmt::format("no {} in the {} response {}", what, response.status, response.body));
  }
};

Json::Json(http::Response response) : parsed_(std::make_shared<Parsed>(std::move(response))) {
  if (parsed_->document) value_ = &parsed_->document->root();
}

int Json::status() const { return parsed_->response.status; }
const http::Response& Json::response() const { return parsed_->response; }

const json::Value& Json::value() const {
  if (value_ == nullptr) parsed_->lacks("JSON");
  return *value_;
}

Json Json::operator[](std::string_view key) const {
  Json member = *this;
  member.value_ = value().find(key);
  if (member.value_ == nullptr) parsed_->lacks(key);
  return member;
}

Json Json::operator[](size_t index) const {
  Json element = *this;
  for (const json::Value& child : value()) {
    element.value_ = &child;
    if (index-- == 0) return element;
  }
  parsed_->lacks("such element");
}

bool Json::has(std::string_view key) const { return value().find(key) != nullptr; }

size_t Json::size() const {
  size_t count = 0;
  for ([[maybe_unused]] const json::Value& child : value()) ++count;
  return count;
}

std::string Json::text() const { return std::string(value().text); }

std::string Json::compact() const {
  std::string json = text();
  std::erase_if(json, [](char letter) { return json::whitespace.contains(letter); });
  return json;
}

std::string Json::string() const {
  if (!value().is_string()) parsed_->lacks("string at " + text());
  return std::string(value().string);
}

std::string Json::keys() const {
  std::string list;
  for (const json::Value& member : value()) list.append(list.empty() ? "" : " ").append(member.key);
  return list;
}

std::string Json::each(std::string_view key) const {
  std::string list;
  Json element = *this;
  for (const json::Value& child : value()) {
    element.value_ = &child;
    list += (list.empty() ? "" : " ") + element[key].text();
  }
  return list;
}

std::string fill(std::string_view pattern, const std::vector<std::string>& values) {
  std::string text;
  for (size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] == '$') {
      text += values.at(pattern[++at] - '1');
    } else {
      text += pattern[at];
    }
  }
  return text;
}

Served::Served(const std::string& database_url, const config::Listener& listener, const ApiLimits& limits)
    : api_(Api::start(std::make_shared<Store>("queue", config::Queue{.url = database_url}), listener, {},
                      limits)
               .value()),
      client_({.url = url(), .token = listener.token, .timeout = test::patience}) {}

std::string Served::url() const { return fmt::format("http://127.0.0.1:{}", port()); }

Json Served::send(std::string_view method, std::string_view path, std::string body) {
  const std::string target = fmt::format("{}{}", path.starts_with('/') ? "" : "/api/v1/", path);
  auto response = client_.send({.method = method, .target = target, .body = std::move(body)});
  if (!response) throw std::runtime_error(response.error().message);
  return Json(std::move(*response));
}

Json Served::get(std::string_view path) { return send("GET", path); }
Json Served::post(std::string_view path, std::string body) { return send("POST", path, std::move(body)); }
Json Served::remove(std::string_view path) { return send("DELETE", path); }

void Served::push(const std::string& queue, const std::vector<std::string>& ids,
                  const std::string& partition) {
  std::string items;
  for (const std::string& id : ids) {
    items += fill(R"(,{"queue":"$1","partition":"$2","transactionId":"$3","payload":"$3"})",
                  {queue, partition, id});
  }
  const Json results = post("push", fill(R"({"items":[$1]})", {items.substr(1)}));
  INFO(results.response().body);
  REQUIRE(results.status() == 201);
  REQUIRE_FALSE(results.each("status").contains("duplicate"));
}

Json Served::pop(const std::string& queue, const std::string& parameters) {
  return get(fmt::format("pop/queue/{}?consumerGroup=g&subscriptionMode=all&{}", queue, parameters));
}

Json Served::ack(const Json& message, const std::string& status) {
  return post("ack", fill(R"({$1,"status":"$2"})", {address_of(message), status}))[0];
}

std::string address_of(const Json& message) {
  return fill(R"("transactionId":$1,"partitionId":$2,"consumerGroup":$3,"leaseId":$4)",
              {message["transactionId"].text(), message["partitionId"].text(),
               message["consumerGroup"].text(), message["leaseId"].text()});
}

}  // namespace ackbridge::queue
