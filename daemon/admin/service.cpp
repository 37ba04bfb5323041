#include "admin/service.h"

#include "admin/metrics.h"
#include "admin/page.h"
#include "admin/reports.h"
#include "json/document.h"

namespace ackbridge::admin {
namespace {

constexpr size_t letters_per_page = 20;
constexpr size_t shown_body_size_max = 16 << 10;

// In `pattern`, `*` is any one segment.
bool is_at(const http::Request& request, std::initializer_list<std::string_view> pattern) {
  return std::ranges::equal(request.path, pattern, [](std::string_view segment, std::string_view wanted) {
    return wanted == "*" || segment == wanted;
  });
}

http::Response plain_text(int status, std::string body) {
  return {status, std::move(body), "text/plain; charset=utf-8"};
}

std::optional<http::Response> page_file(const http::Request& request) {
  const auto file = [](std::string_view text, std::string_view type) {
    return http::Response{200,
                          std::string(text),
                          fmt::format("text/{}; charset=utf-8", type),
                          {{"Content-Security-Policy",
                            "default-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'"},
                           {"X-Content-Type-Options", "nosniff"},
                           {"Cache-Control", "no-cache"}}};
  };
  if (request.path.empty()) return file(page::index, "html");
  if (is_at(request, {"style.css"})) return file(page::style, "css");
  for (const auto& [name, text] : page::files) {
    if (name.ends_with(".js") && is_at(request, {name})) return file(text, "javascript");
  }
  return std::nullopt;
}

Result<JsonObject> list_dead_letters(const http::Request& request, const Subject& subject) {
  VALUE_OR_RETURN(steering, subject.steering(request.path[2]));
  VALUE_OR_RETURN(letters, steering.dead_letters(request.parameter("after").value_or(""), letters_per_page));
  JsonArray items;
  for (const DeadLetter& letter : letters) items.add(to_json(letter, shown_body_size_max));
  return JsonObject().add("dead_letters", items);
}

Result<JsonObject> replay_dead_letters(const http::Request& request, const Subject& subject) {
  VALUE_OR_RETURN(steering, subject.steering(request.path[2]));
  VALUE_OR_RETURN(document, json::Document::parse(request.body));
  const json::Value* all = document.root().find("all");
  const json::Value* listed = document.root().find("ids");
  const auto malformed =
      fail(Fault::rejected, R"(the body must be {{"ids": ["ID", ...]}} or {{"all": true}})");
  if (listed != nullptr ? all != nullptr || !listed->is_array() : all == nullptr || all->boolean() != true)
    return malformed;
  std::vector<std::string> ids;
  if (listed != nullptr) {
    for (const json::Value& id : *listed) {
      if (!id.is_string()) return malformed;
      ids.emplace_back(id.string);
    }
  }
  constexpr auto replay = Steering::Removal::replay;
  VALUE_OR_RETURN(count, all != nullptr ? steering.remove_all(replay, [](uint64_t, uint64_t) {})
                                        : steering.remove(replay, ids));
  return JsonObject().add("replayed", count);
}

http::Response to_response(const Result<JsonObject>& result) {
  if (result) return {200, result->text()};
  return http::error_response(result.error().fault == Fault::outage ? 503 : 400, result.error().message);
}

http::Response answer(const http::Request& request, const Subject& subject) {
  if (request.method == "POST" && is_at(request, {"api", "routes", "*", "dead-letters", "replay"}))
    return to_response(replay_dead_letters(request, subject));
  if (request.method != "GET" && request.method != "HEAD")
    return http::error_response(405, "Method Not Allowed");
  if (is_at(request, {"healthz"})) return plain_text(200, "ok\n");
  if (is_at(request, {"readyz"})) {
    std::string obstacles = subject.overview().obstacles();
    return obstacles.empty() ? plain_text(200, "ready\n") : plain_text(503, std::move(obstacles));
  }
  if (is_at(request, {"metrics"}))
    return {200, render_metrics(subject.overview()), "text/plain; version=0.0.4; charset=utf-8"};
  if (is_at(request, {"api", "status"})) return to_response(to_json(subject.overview()));
  if (is_at(request, {"api", "routes", "*", "dead-letters"}))
    return to_response(list_dead_letters(request, subject));
  return page_file(request).value_or(http::error_response(404, "Not Found"));
}

http::Access access_for(const http::Request& request) {
  // The page's own files hold no data, and it has to load before it can ask for a token.
  if (is_at(request, {"healthz"}) || is_at(request, {"readyz"}) || page_file(request))
    return http::Access::open;
  return request.method == "POST" ? http::Access::write : http::Access::read;
}

}  // namespace

http::Service make_service(const Subject& subject) {
  return {.handle = [&subject](const http::Request& request) { return answer(request, subject); },
          .access = access_for};
}

}  // namespace ackbridge::admin
