// Reads a handler's parameters: what it declares, and how to call it.
#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "ackbridge/batch.hpp"
#include "ackbridge/json_reader.hpp"

namespace ab::detail {

struct ContractText {
  std::string body{};
  std::string headers{};
};

struct SlotText {
  const char* name;
  std::vector<ContractText> admits{};
};

struct Declaration {
  ContractText input{};
  std::vector<SlotText> slots{};
};

template <class T>
inline constexpr bool is_slot = is_a<T, Out> || is_a<T, BatchOut>;

template <class S>
SlotText declare_slot() {
  SlotText slot{S::name};
  S::each_type([&]<class T>(std::type_identity<T>) {
    slot.admits.push_back({describe<T>()});
    if constexpr (HasContract<T>) slot.admits.back().headers = describe<typename T::Headers>();
  });
  return slot;
}

inline void settle(const Context& context, const Outcome& outcome) {
  ab_call* const call = Access::desk(context).call;
  call->host->settle(call, Access::index(context), outcome.kind, outcome.delay_ms, lend(outcome.reason));
}

// These two settle the input if they fail.
template <class T>
bool decode_body(const Context& context, T& body) {
  if constexpr (std::is_same_v<T, Bytes>) {
    body.data = context.body();
  } else if (JsonReader reader{Access::desk(context).call}; !reader.read_text(context.body(), body)) {
    settle(context, undecodable(reader.trouble.text("body")));
    return false;
  }
  return true;
}

template <class T>
bool decode_headers(const Context& context, T& contract) {
  std::string problem = read_headers(context, contract);
  if (problem.empty()) return true;
  settle(context, undecodable(std::move(problem)));
  return false;
}

template <class First, class... Rest>
struct Signature {
  static constexpr bool is_batch = is_a<First, Batch>;
  static_assert(!is_slot<First> && !is_a<First, Headers> && !std::is_same_v<First, Context>,
                "a handler's first parameter is the body; take `const ab::Bytes&` to leave it undecoded");
  static_assert(is_batch ||
                    ((is_a<Rest, Out> || is_a<Rest, Headers> || std::is_same_v<Rest, Context>) && ...),
                "after the body, a handler takes only ab::Out<Slot>, ab::Headers<Contract> and ab::Context");
  static_assert(
      !is_batch || (is_a<Rest, BatchOut> && ...),
      "after the batch, a handler takes only ab::BatchOut<Slot>; headers and context are in each item");

  static Declaration declare() {
    Declaration declaration;
    if constexpr (is_batch) {
      using Contract = decltype(First::ItemType::headers);
      declaration.input.body = describe<decltype(First::ItemType::body)>();
      if constexpr (!std::is_same_v<Contract, NoHeaders>) declaration.input.headers = describe<Contract>();
    } else {
      declaration.input.body = describe<First>();
    }
    (declare_parameter<Rest>(declaration), ...);
    return declaration;
  }

  // `run` gets each argument as an lvalue that it may move from.
  template <class Run>
  static void handle(Run&& run, Desk& desk, std::span<const ab_input* const> inputs) {
    if constexpr (is_batch) {
      handle_batch(run, desk, inputs);
    } else {
      for (std::size_t index = 0; index < inputs.size(); ++index) {
        handle_one(run, Access::make<Context>(desk, *inputs[index], index));
      }
    }
  }

 private:
  template <class T>
  static void declare_parameter(Declaration& declaration) {
    if constexpr (is_slot<T>) declaration.slots.push_back(declare_slot<typename T::SlotType>());
    if constexpr (is_a<T, Headers>) declaration.input.headers += describe<typename T::Contract>();
  }

  template <class T>
  static T make_argument(const Context& context, std::size_t& slots, bool& decoded) {
    if constexpr (is_slot<T>) {
      return Access::make<T>(context, slots++);
    } else if constexpr (is_a<T, Headers>) {
      T headers{};
      decoded = decoded && decode_headers<typename T::Contract>(context, headers);
      return headers;
    } else {
      return context;
    }
  }

  template <class Run>
  static void handle_one(Run& run, const Context& context) {
    First body{};
    bool decoded = decode_body(context, body);
    [[maybe_unused]] std::size_t slots = 0;
    std::tuple<Rest...> rest{make_argument<Rest>(context, slots, decoded)...};  // Braces fix the order.
    if (decoded) settle(context, std::apply([&](Rest&... each) { return run(body, each...); }, rest));
  }

  template <class Run>
  static void handle_batch(Run& run, Desk& desk, std::span<const ab_input* const> inputs) {
    std::vector<typename First::ItemType> items;
    items.reserve(inputs.size());
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      typename First::ItemType item{{}, {}, Access::make<Context>(desk, *inputs[index], index), {}};
      if (decode_body(item.context, item.body) && decode_headers(item.context, item.headers)) {
        items.push_back(std::move(item));
      }
    }
    if (items.empty()) return;
    auto batch = Access::make<First>(std::move(items));
    [[maybe_unused]] std::size_t slots = 0;
    std::tuple<Rest...> rest{Access::make<Rest>(slots++)...};
    const Outcome common = std::apply([&](Rest&... each) { return run(batch, each...); }, rest);
    for (const auto& item : batch) settle(item.context, item.outcome ? *item.outcome : common);
  }
};

template <class Result, class... Parameters>
struct Callable {
  static_assert(std::is_same_v<Result, Outcome>, "a handler returns ab::Outcome");
  static_assert(sizeof...(Parameters) > 0, "a handler's first parameter is the body");
  static_assert(((!is_a<std::remove_cvref_t<Parameters>, Batch> || std::is_lvalue_reference_v<Parameters>) &&
                 ...),
                "take the batch by reference: ab::Batch<Body>&");
  using Inputs = Signature<std::remove_cvref_t<Parameters>...>;

  template <class Target>
  static Outcome invoke(Target& target, std::remove_cvref_t<Parameters>&... arguments) {
    return target(static_cast<Parameters&&>(arguments)...);
  }
};

template <class Result, class... Parameters>
Callable<Result, Parameters...> callable(Result (*)(Parameters...));
template <class Result, class Class, class... Parameters>
Callable<Result, Parameters...> callable(Result (Class::*)(Parameters...));
template <class Result, class Class, class... Parameters>
Callable<Result, Parameters...> callable(Result (Class::*)(Parameters...) const);

}  // namespace ab::detail
