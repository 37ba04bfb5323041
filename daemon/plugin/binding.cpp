#include "plugin/binding.h"

#include "plugin/call.h"
#include "plugin/library.h"

namespace ackbridge::plugin {
namespace {

// What a handler and its workers share. The last of them to go unbinds.
struct Binding {
  Binding(std::shared_ptr<const Library> from, size_t index, std::string_view json,
          std::string_view route_name)
      : library(std::move(from)),
        info(library->handlers()[index]),
        functions(library->functions(index)),
        options(json),
        route(route_name) {
    for (const SlotInfo& slot : info.slots) slots.push_back(slot.name);
  }
  Binding(const Binding&) = delete;
  ~Binding() {
    if (bound && functions.unbind != nullptr) call.run([&](ab_call*) { functions.unbind(state); });
  }

  std::shared_ptr<const Library> library;
  const HandlerInfo& info;
  const ab_handler& functions;
  std::string options;
  std::string route;
  std::vector<std::string> slots;
  Call call{route, slots};  // Holds what bind() has parsed.
  void* state = nullptr;
  bool bound = false;
};

class PluginWorker : public Worker {
 public:
  explicit PluginWorker(std::shared_ptr<const Binding> binding)
      : binding_(std::move(binding)), call_(binding_->route, binding_->slots), state_(binding_->state) {}
  PluginWorker(const PluginWorker&) = delete;

  ~PluginWorker() override {
    const auto tear_down = binding_->functions.tear_down;
    if (!is_set_up_ || tear_down == nullptr) return;
    if (const auto failure = call_.run([&](ab_call* call) { tear_down(call, state_); })) {
      log::warn("route `{}`: the tear-down of handler `{}` failed: {}", binding_->route, binding_->info.name,
                failure->message);
    }
  }

  Status set_up() {
    if (const auto function = binding_->functions.set_up) {
      if (const auto failure = call_.run([&](ab_call* call) { state_ = function(call, binding_->state); })) {
        return fail(Fault::outage, "the set-up of handler `{}` failed: {}", binding_->info.name,
                    failure->message);
      }
    }
    is_set_up_ = true;
    return {};
  }

  void handle(std::span<const Input* const> inputs, std::span<Outcome> outcomes, Emitter& emitter) override {
    if (run(inputs, outcomes, emitter, 0) || inputs.size() == 1) return;
    // So that only the inputs at fault fail.
    emitter.discard();
    for (size_t index = 0; index < inputs.size(); ++index) {
      run(inputs.subspan(index, 1), outcomes.subspan(index, 1), emitter, index);
    }
  }

 private:
  bool run(std::span<const Input* const> inputs, std::span<Outcome> outcomes, Emitter& emitter,
           size_t first) {
    auto failure = call_.handle(binding_->functions, state_, inputs, outcomes, emitter, first);
    if (failure) outcomes[0] = {.kind = Outcome::Kind::error, .reason = std::move(failure->message)};
    return !failure;
  }

  std::shared_ptr<const Binding> binding_;
  Call call_;
  void* state_;
  bool is_set_up_ = false;
};

class PluginHandler : public Handler {
 public:
  explicit PluginHandler(std::shared_ptr<const Binding> binding) : binding_(std::move(binding)) {}

  [[nodiscard]] const std::vector<std::string>& slots() const override { return binding_->slots; }
  [[nodiscard]] size_t batch_max() const override { return binding_->info.batch_max; }

  Result<std::unique_ptr<Worker>> make_worker() override {
    auto worker = std::make_unique<PluginWorker>(binding_);
    RETURN_IF_FAILED(worker->set_up());
    return worker;
  }

 private:
  std::shared_ptr<const Binding> binding_;
};

}  // namespace

std::expected<std::unique_ptr<Handler>, Refusal> bind_handler(std::shared_ptr<const Library> library,
                                                              size_t index, std::string_view options,
                                                              std::string_view route) {
  auto binding = std::make_shared<Binding>(std::move(library), index, options, route);
  if (const auto bind = binding->functions.bind) {
    if (auto refusal =
            binding->call.run([&](ab_call* call) { binding->state = bind(call, lend(binding->options)); })) {
      return std::unexpected(std::move(*refusal));
    }
  } else if (options != "{}") {
    return std::unexpected(Refusal{"it takes no options"});
  }
  binding->bound = true;
  return std::make_unique<PluginHandler>(std::move(binding));
}

}  // namespace ackbridge::plugin
