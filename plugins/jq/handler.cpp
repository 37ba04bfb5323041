// The handler `jq`: each result of a jq program is one message.
#include <ackbridge/ackbridge.hpp>

#include "program.h"

namespace jq {

class Handler {
 public:
  struct Options {
    static constexpr std::string_view required[] = {"program"};
    std::string program;
    bool raw = false;
    bool keep_headers = true;
  };

  static void check(const Options& options) { const Program compiles(options.program); }

  explicit Handler(const Options& options) : options_(options), program_(options.program) {}

  ab::Outcome operator()(const ab::Bytes& body, ab::Out<ab::Slot<"main", ab::Bytes>> main,
                         const ab::Context& context) {
    ab_call* const call = context.call();
    const ab_json* const json = call->host->parse_json(call, ab::detail::lend(body.data));
    if (json == nullptr)
      return ab::undecodable("body: " + std::string(ab::detail::view(call->host->last_error(call))));
    program_.start(Value(make_value(*json)), context);

    const ab::Envelope envelope{.headers =
                                    options_.keep_headers ? context.headers() : std::vector<ab::Header>()};
    ab::Outcome outcome = ab::drop();
    // So that a program that fails half-way has sent nothing, under either policy.
    main.transaction([&](auto& txn) {
      while (const std::optional<Value> result = program_.next()) {
        outcome = encode(*result, call);
        if (outcome.kind != AB_ACK) return ab::Settle::abort;
        // The transaction is full; its commit fails with the reason.
        if (!txn.publish(output_, envelope)) return ab::Settle::commit;
      }
      if (auto failure = program_.failure()) outcome = std::move(*failure);
      return outcome.kind == AB_ACK ? ab::Settle::commit : ab::Settle::abort;
    });
    return outcome;
  }

 private:
  ab::Outcome encode(const Value& result, ab_call* call) {
    output_.data.clear();
    if (options_.raw && result.kind() == JV_KIND_STRING) {
      output_.data = result.string();
    } else if (ab::detail::JsonWriter writer{call, output_.data}; !write_value(writer, result)) {
      return ab::dead_letter(writer.trouble.text("a result of the program"));
    }
    return ab::ack();
  }

  Options options_;
  Program program_;
  ab::Bytes output_;
};

AB_HANDLER_NAMED("jq", Handler);

}  // namespace jq
