// Slots, and the transactions on them.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "ackbridge/describe.hpp"
#include "ackbridge/headers.hpp"
#include "ackbridge/json_writer.hpp"

// Clang's typestate analysis, which -Werror=consumed switches on.
#ifdef __clang__
#define AB_TYPESTATE(...) __attribute__((__VA_ARGS__))
#else
#define AB_TYPESTATE(...)
#endif

namespace ab {
namespace detail {

template <std::size_t size>
struct Name {
  constexpr Name(const char (&literal)[size]) { std::copy_n(literal, size, text); }
  char text[size]{};
};

template <class T>
concept HasContract = requires { typename T::Headers; };

}  // namespace detail

// A named output, which the config binds to a stream or a queue. It admits only `Messages`.
template <detail::Name slot_name, class... Messages>
struct Slot {
  static_assert(sizeof...(Messages) > 0,
                "a slot needs the types that it admits, as in ab::Slot<\"out\", Event>");
  static constexpr const char* name = slot_name.text;
  template <class T>
  static constexpr bool admits = detail::OneOf<T, Messages...>;

  template <class Visit>
  static void each_type(Visit visit) {
    (visit(std::type_identity<Messages>{}), ...);
  }
};

// What goes with a message: `publish(invoice, {.id = invoice.id, .partition = customer})`.
struct Envelope {
  std::string_view id{};          // A queue stores one message for each id.
  std::string_view partition{};   // For a queue whose slot sets none.
  std::vector<Header> headers{};  // Beside those of the message's contract.
};

// How a publish or a commit went. Ignoring a failure is safe: the input is then not acknowledged.
struct Sent {
  bool ok = false;
  bool aborted = false;  // By the function of a scoped transaction.
  std::string error{};
  explicit operator bool() const { return ok; }
};

// What the function of a scoped transaction returns.
enum class Settle { commit, abort };

namespace detail {

inline Sent sent(ab_call* call, int status) {
  if (status != 0) return {true};
  return {false, false, std::string(view(call->host->last_error(call)))};
}

// Where the outputs for one input and slot go: into a transaction, or without one straight to the host.
template <class S>
struct Outlet {
  Desk* desk;
  std::size_t input;
  std::size_t slot;
  ab_txn txn = 0;

  template <class T, class... Contract>
  [[nodiscard]] Sent publish(const T& message, const Envelope& envelope, const Contract&... contract) const {
    static_assert(S::template admits<T>, "this slot does not admit this type; see the types of its ab::Slot");
    static_assert(!HasContract<T> || sizeof...(Contract) == 1,
                  "this type declares a header contract: write publish(message, headers)");
    desk->headers.clear();
    for (const Header& header : envelope.headers)
      desk->headers.push_back({lend(header.name), lend(header.value)});
    std::string fault;
    ((fault = write_headers(*desk, contract)), ...);

    std::string_view body;
    if constexpr (std::is_same_v<T, Bytes>) {
      body = message.data;
    } else {
      desk->body.clear();
      if (JsonWriter writer{desk->call, desk->body}; !writer.write(message))
        fault = writer.trouble.text("body");
      body = desk->body;
    }

    const ab_output output{sizeof(ab_output),    lend(body),        desk->headers.data(),
                           desk->headers.size(), lend(envelope.id), lend(envelope.partition),
                           lend(fault)};
    ab_call* const call = desk->call;
    return sent(call, txn != 0 ? call->host->add(call, txn, &output)
                               : call->host->publish(call, input, slot, &output));
  }

  [[nodiscard]] Outlet begin() const {
    return {desk, input, slot, desk->call->host->begin(desk->call, input, slot)};
  }
  [[nodiscard]] Sent commit() const { return sent(desk->call, desk->call->host->commit(desk->call, txn)); }
  void abort() const { desk->call->host->abort(desk->call, txn); }
};

template <class S>
class Publisher {
 public:
  template <class T>
  Sent publish(const T& message, const Envelope& envelope = {}) const {
    return outlet_.publish(message, envelope);
  }
  // For a type that declares `using Headers = Contract;`.
  template <HasContract T>
  Sent publish(const T& message, const typename T::Headers& headers, const Envelope& envelope = {}) const {
    return outlet_.publish(message, envelope, headers);
  }

 protected:
  explicit Publisher(Outlet<S> outlet) : outlet_(outlet) {}
  Outlet<S> outlet_;
};

}  // namespace detail

// Owns a buffer of outputs, until `std::move(txn).commit()` or `.abort()`. One that is left unsettled
// is discarded with a warning when the handler returns.
template <class S>
class [[nodiscard]] AB_TYPESTATE(consumable(unconsumed)) Transaction {
 public:
  Transaction(Transaction&& other) noexcept : outlet_(other.outlet_) { other.outlet_.txn = moved_from; }
  Transaction& operator=(Transaction&& other) noexcept {
    outlet_ = std::exchange(other.outlet_, {other.outlet_.desk, 0, 0, moved_from});
    return *this;
  }

  // `unknown` is a transaction that Clang has lost track of, as in a container; the host checks those.
  template <class T>
  AB_TYPESTATE(callable_when("unconsumed", "unknown"))
  Sent publish(const T& message, const Envelope& envelope = {}) const {
    return outlet_.publish(message, envelope);
  }
  template <detail::HasContract T>
  AB_TYPESTATE(callable_when("unconsumed", "unknown"))
  Sent publish(const T& message, const typename T::Headers& headers, const Envelope& envelope = {}) const {
    return outlet_.publish(message, envelope, headers);
  }

  // Consumes the buffer, even if it fails.
  AB_TYPESTATE(callable_when("unconsumed", "unknown"), set_typestate(consumed))
  Sent commit() && { return outlet_.commit(); }
  AB_TYPESTATE(callable_when("unconsumed", "unknown"), set_typestate(consumed))
  void abort() && { outlet_.abort(); }

 private:
  friend detail::Access;
  static constexpr ab_txn moved_from = ~ab_txn{0};

  AB_TYPESTATE(return_typestate(unconsumed))
  explicit Transaction(detail::Outlet<S> outlet) : outlet_(outlet) {}

  detail::Outlet<S> outlet_;
};

// Lent to the function of a scoped transaction. It cannot be settled, copied or moved.
template <class S>
class ScopedTransaction : public detail::Publisher<S> {
 public:
  ScopedTransaction(const ScopedTransaction&) = delete;
  ScopedTransaction& operator=(const ScopedTransaction&) = delete;

 private:
  friend detail::Access;
  explicit ScopedTransaction(detail::Outlet<S> outlet) : detail::Publisher<S>(outlet) {}
};

// A handler's parameter: the slot S, for the outputs of this input.
template <class S>
class Out : public detail::Publisher<S> {
 public:
  using SlotType = S;

  Transaction<S> transaction() const { return detail::Access::make<Transaction<S>>(this->outlet_.begin()); }

  // The scoped form: `fill(txn)` publishes, and returns ab::Settle::commit or ab::Settle::abort.
  template <class Fill>
  Sent transaction(Fill&& fill) const {
    const detail::Outlet<S> outlet = this->outlet_.begin();
    auto scoped = detail::Access::make<ScopedTransaction<S>>(outlet);
    static_assert(std::is_same_v<decltype(fill(scoped)), Settle>,
                  "the function of a scoped transaction returns ab::Settle::commit or ab::Settle::abort");
    if (fill(scoped) == Settle::commit) return outlet.commit();
    outlet.abort();
    return {false, true};
  }

 private:
  friend detail::Access;
  Out(const Context& context, std::size_t slot)
      : detail::Publisher<S>({&detail::Access::desk(context), detail::Access::index(context), slot}) {}
};

}  // namespace ab
