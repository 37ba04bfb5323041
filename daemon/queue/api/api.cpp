#include "queue/api/api.h"

#include "http/server.h"
#include "queue/api/routes.h"

namespace ackbridge::queue {
namespace {

class RunningApi final : public Api {
 public:
  RunningApi(std::shared_ptr<Store> store, Bridge bridge)
      : store_(std::move(store)), bridge_(std::move(bridge)) {}

  ~RunningApi() override {
    if (server_) store_->end_long_polls();
  }

  Status listen(const config::Listener& listener, const ApiLimits& limits) {
    http::Service service{
        .handle =
            [this](const http::Request& request) {
              return is_for_bridge(request) ? bridge_(request) : api::dispatch(*store_, activity_, request);
            },
        .access =
            [this](const http::Request& request) {
              return is_for_bridge(request) ? http::Access::write : api::access_for(request);
            },
        .body_bytes_max = limits.body_bytes_max,
        .connections_max = limits.connections_max};
    VALUE_OR_RETURN(server, http::Server::start(listener, std::move(service)));
    server_ = std::move(server);
    activity_.long_polls_max = server_->connections_max() / 4 * 3;
    return {};
  }

  [[nodiscard]] uint16_t port() const override { return server_->port(); }

 private:
  [[nodiscard]] bool is_for_bridge(const http::Request& request) const {
    return bridge_ && request.path.size() >= 2 && request.path[0] == "ackbridge" && request.path[1] == "v1";
  }

  std::shared_ptr<Store> store_;
  Bridge bridge_;
  api::Activity activity_;
  std::unique_ptr<http::Server> server_;
};

}  // namespace

Result<std::unique_ptr<Api>> Api::start(std::shared_ptr<Store> store, const config::Listener& listener,
                                        Bridge bridge, const ApiLimits& limits) {
  auto api = std::make_unique<RunningApi>(std::move(store), std::move(bridge));
  RETURN_IF_FAILED(api->listen(listener, limits));
  return api;
}

}  // namespace ackbridge::queue
