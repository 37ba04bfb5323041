// The host's side of the calls into a plugin: the functions of ab_host.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "ackbridge/abi.h"
#include "core/handler.h"
#include "core/log.h"
#include "plugin/catalog.h"
#include "plugin/json_documents.h"
#include "plugin/transactions.h"

namespace ackbridge::plugin {

// Serves one call after another, with the same buffers. One thread at a time. It trusts no index or
// handle that the plugin gives it.
class Call : public ab_call {
 public:
  // `slots` must outlive it.
  Call(std::string route, const std::vector<std::string>& slots);

  // Runs `enter(ab_call*)`, a call without inputs. Returns its failure, if any.
  template <class Enter>
  std::optional<Refusal> run(Enter enter) {
    try {
      enter(static_cast<ab_call*>(this));
    } catch (...) {
      fail("an exception left the plugin, which must catch its own");
    }
    return std::exchange(failure_, std::nullopt);
  }

  // Runs the handler's handle(). Returns the failure of the call as a whole, or else sets every outcome.
  // `first` is the emitter's number for the first input.
  std::optional<Refusal> handle(const ab_handler& handler, void* worker, std::span<const Input* const> inputs,
                                std::span<Outcome> outcomes, Emitter& emitter, size_t first);

 private:
  static const ab_host functions;

  struct Progress {
    bool settled = false;
    std::string fault;  // Of an output that can never be stored.
  };

  void lend_inputs();
  void conclude(size_t input);
  [[nodiscard]] std::string subject(size_t input) const;

  void fail(std::string_view reason);
  bool misuse(std::string_view mistake);
  bool check_input(size_t input);
  bool check_slot(size_t input, size_t slot);
  bool check_output(const ab_output* output);
  Transaction* find_open(ab_txn txn);
  bool reject(size_t input, size_t slot, std::string_view fault);
  bool emit(size_t input, std::span<const Output> block);

  void settle(size_t input, ab_outcome kind, int64_t delay_ms, ab_bytes reason);
  void refuse_option(ab_bytes option, uint32_t line, ab_bytes reason);
  ab_bytes last_error();
  void write_log(size_t input, ab_level level, ab_bytes text);
  int publish(size_t input, size_t slot, const ab_output* output);
  ab_txn begin(size_t input, size_t slot);
  int add(ab_txn txn, const ab_output* output);
  int commit(ab_txn txn);
  int abort(ab_txn txn);
  const ab_json* parse_json(ab_bytes text);
  ab_bytes quote_json(ab_bytes text);

  std::string route_;
  const std::vector<std::string>& slots_;

  // Those of the handle() in progress.
  std::span<const Input* const> inputs_;
  std::span<Outcome> outcomes_;
  Emitter* emitter_ = nullptr;
  size_t first_ = 0;
  std::vector<Progress> progress_;

  std::optional<Refusal> failure_;
  std::string last_error_;
  Transactions transactions_;
  JsonDocuments documents_;
  std::string quoted_;
  std::vector<Field> output_headers_;
  std::vector<ab_header> lent_headers_;
  std::vector<ab_input> lent_inputs_;
  std::vector<const ab_input*> lent_pointers_;
};

}  // namespace ackbridge::plugin
