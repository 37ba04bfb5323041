// The ackbridge plugin SDK, for C++20. This is the only header that a plugin includes.
//
//   ab::Outcome ship(const Order& order, ab::Out<Shipments> shipments) { ... }
//   AB_HANDLER(ship);
#pragma once

#include <deque>
#include <exception>
#include <memory>
#include <string>
#include <vector>

#include "ackbridge/signature.hpp"

// Offers a function or a class as a handler, under its own name or under `name`. At namespace scope, in
// any source file of the plugin.
#define AB_HANDLER(handler) AB_HANDLER_NAMED(#handler, handler)
#define AB_HANDLER_NAMED(name, ...)                                      \
  [[maybe_unused]] static const bool AB_JOIN(ab_handler_, __COUNTER__) = \
      ::ab::detail::offer<__VA_ARGS__>(name)
#define AB_JOIN(a, b) AB_JOIN_EXPANDED(a, b)
#define AB_JOIN_EXPANDED(a, b) a##b

namespace ab::detail {

// Runs `work`, and lets no exception reach the host.
template <class Work>
void guarded(ab_call* call, Work&& work) noexcept {
  try {
    work();
  } catch (const BadOption& bad) {
    call->host->refuse_option(call, lend(bad.option), bad.line, lend(bad.what()));
  } catch (const std::exception& error) {
    call->host->fail(call, lend(error.what()));
  } catch (...) {
    call->host->fail(call, lend("the handler threw something that is not a std::exception"));
  }
}

template <class Class>
concept HasOptions = requires { typename Class::Options; };

// The functions of the C interface for a handler class, of which each worker has an object.
template <class Class, class Call>
struct Adapter {
  struct Worker {
    Class object;
    Desk desk{};
  };

  static void* bind(ab_call* call, ab_bytes json) {
    void* binding = nullptr;
    guarded(call, [&] {
      auto options = std::make_unique<typename Class::Options>();
      if (JsonReader reader{call, true}; !reader.read_text(view(json), *options)) {
        throw BadOption(reader.trouble.outermost_member(), reader.trouble.text("options"));
      }
      if constexpr (requires { Class::check(*options); }) Class::check(*options);
      binding = options.release();
    });
    return binding;
  }

  static void unbind(void* binding) { delete static_cast<typename Class::Options*>(binding); }

  static void* set_up(ab_call* call, [[maybe_unused]] void* binding) {
    Worker* worker = nullptr;
    guarded(call, [&] {
      if constexpr (HasOptions<Class>) {
        worker = new Worker{Class{*static_cast<const typename Class::Options*>(binding)}};
      } else {
        worker = new Worker{Class{}};
      }
    });
    return worker;
  }

  static void tear_down(ab_call* call, void* worker) {
    guarded(call, [&] { delete static_cast<Worker*>(worker); });
  }

  static void handle(ab_call* call, void* state, const ab_input* const* inputs, std::size_t count) {
    Worker& worker = *static_cast<Worker*>(state);
    worker.desk.call = call;
    guarded(call, [&] {
      try {
        Call::Inputs::handle([&](auto&... arguments) { return Call::invoke(worker.object, arguments...); },
                             worker.desk, {inputs, count});
      } catch (const Stop& stop) {
        if (count > 1) throw;  // Which input it is for shows when they run one at a time.
        settle(Access::make<Context>(worker.desk, **inputs, std::size_t{0}), stop.outcome);
      }
    });
  }
};

// An ab_handler, with all that it points to.
struct Offer {
  std::string name;
  std::string options;
  Declaration declaration;
  std::deque<std::vector<ab_contract>> contracts{};
  std::vector<ab_slot> slots{};
  ab_handler handler{};
};

struct Registry {
  std::deque<Offer> offers;
  std::vector<const ab_handler*> handlers;
  ab_plugin plugin{};

  ab_handler& add(std::string name, std::string options, Declaration declaration) {
    Offer& offer = offers.emplace_back(Offer{std::move(name), std::move(options), std::move(declaration)});
    const auto contract = [](const ContractText& text) {
      return ab_contract{text.body.c_str(), text.headers.c_str()};
    };
    for (const SlotText& slot : offer.declaration.slots) {
      auto& admits = offer.contracts.emplace_back();
      for (const ContractText& text : slot.admits) admits.push_back(contract(text));
      offer.slots.push_back({slot.name, admits.data(), admits.size()});
    }
    ab_handler& handler = offer.handler;
    handler.struct_size = sizeof handler;
    handler.name = offer.name.c_str();
    handler.input = contract(offer.declaration.input);
    handler.options = offer.options.c_str();
    handler.slots = offer.slots.data();
    handler.slot_count = offer.slots.size();
    handlers.push_back(&handler);
    return handler;
  }
};

// Hidden, so that plugins never share it, however they were built.
__attribute__((visibility("hidden"))) inline Registry& registry() {
  static Registry instance;
  return instance;
}

inline constexpr std::size_t default_batch_max = 256;

template <class Class, class Call>
bool offer_as(const char* name) {
  using Functions = Adapter<Class, Call>;
  std::string options;
  if constexpr (HasOptions<Class>) options = describe<typename Class::Options>(true);
  ab_handler& handler = registry().add(name, std::move(options), Call::Inputs::declare());
  if constexpr (Call::Inputs::is_batch) {
    handler.batch_max = default_batch_max;
    if constexpr (requires { Class::batch_max; }) handler.batch_max = Class::batch_max;
  }
  if constexpr (HasOptions<Class>) {
    handler.bind = Functions::bind;
    handler.unbind = Functions::unbind;
  }
  handler.set_up = Functions::set_up;
  handler.tear_down = Functions::tear_down;
  handler.handle = Functions::handle;
  return true;
}

template <class Class>
bool offer(const char* name) {
  return offer_as<Class, decltype(callable(&Class::operator()))>(name);
}

template <auto function>
struct FunctionHandler {
  template <class... Arguments>
  Outcome operator()(Arguments&&... arguments) const {
    return function(std::forward<Arguments>(arguments)...);
  }
};

template <auto function>
bool offer(const char* name) {
  return offer_as<FunctionHandler<function>, decltype(callable(function))>(name);
}

}  // namespace ab::detail

// Weak, so that any number of source files may include it.
extern "C" __attribute__((weak)) const ab_plugin* ackbridge_plugin() {  // NOLINT(misc-definitions-in-headers)
  ab::detail::Registry& all = ab::detail::registry();
  all.plugin = {sizeof(ab_plugin), AB_ABI_VERSION, sizeof(ab_host), all.handlers.data(), all.handlers.size()};
  return &all.plugin;
}
