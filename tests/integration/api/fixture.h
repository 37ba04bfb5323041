#pragma once

#include <doctest/doctest.h>

#include <memory>
#include <string>
#include <vector>

#include "http/client.h"
#include "json/document.h"
#include "queue/api/api.h"
#include "support/postgres.h"

namespace ackbridge::queue {

using namespace std::chrono_literals;

// A response, or a value in its body. Asking for what is not there throws, with the whole body.
class Json {
 public:
  explicit Json(http::Response response);

  [[nodiscard]] int status() const;
  [[nodiscard]] const http::Response& response() const;

  Json operator[](std::string_view key) const;
  Json operator[](size_t index) const;
  [[nodiscard]] bool has(std::string_view key) const;
  [[nodiscard]] size_t size() const;
  [[nodiscard]] std::string text() const;     // As JSON.
  [[nodiscard]] std::string compact() const;  // The same without any whitespace, even in strings.
  [[nodiscard]] std::string string() const;   // Of a string.
  [[nodiscard]] std::string keys() const;     // Of an object, with blanks between them.
  // One member of each element, as JSON, with blanks between them.
  [[nodiscard]] std::string each(std::string_view key) const;

 private:
  struct Parsed;
  [[nodiscard]] const json::Value& value() const;

  std::shared_ptr<const Parsed> parsed_;
  const json::Value* value_ = nullptr;
};

// `pattern` with each $1 to $9 replaced, which reads better than a format string full of doubled braces.
std::string fill(std::string_view pattern, const std::vector<std::string>& values);

// The API on a database of its own, with a client.
class Served {
 public:
  explicit Served(const std::string& database_url = test::PostgresServer::shared().fresh_url(),
                  const config::Listener& listener = {.host = "127.0.0.1"}, const ApiLimits& limits = {});

  [[nodiscard]] uint16_t port() const { return api_->port(); }
  [[nodiscard]] std::string url() const;
  void stop() { api_.reset(); }

  // `path` is below /api/v1 unless it starts with a slash.
  Json get(std::string_view path);
  Json post(std::string_view path, std::string body);
  Json remove(std::string_view path);

  // One message for each id, whose payload is that id. All must be queued.
  void push(const std::string& queue, const std::vector<std::string>& ids,
            const std::string& partition = "p");
  // For the group `g`, from the oldest message.
  Json pop(const std::string& queue, const std::string& parameters = "");
  // Returns the one result.
  Json ack(const Json& message, const std::string& status = "completed");

 private:
  Json send(std::string_view method, std::string_view path, std::string body = {});

  std::unique_ptr<Api> api_;
  http::Client client_;
};

// The fields that address a popped message in an ack, without braces.
std::string address_of(const Json& message);

}  // namespace ackbridge::queue
