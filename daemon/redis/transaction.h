#pragma once

#include <string>
#include <vector>

#include "core/broker.h"
#include "redis/link.h"
#include "redis/script.h"

namespace ackbridge::redis {

// Entries for several streams that land together with a script's work, or not at all. Payloads stay out of
// Lua: they go as plain XADDs, between lua/guard_open.lua and a script that ends in lua/guard.lua.
// One thread at a time.
class Transaction {
 public:
  // `guard_key` is a hash in which the guard may keep a field while the transaction runs.
  Transaction(const Destinations& destinations, std::string guard_key);

  // The outputs must live until commit().
  void add(const Outbox& outputs);
  [[nodiscard]] bool empty() const { return order_.empty(); }
  // Leaves the transaction empty, whatever the result.
  Status commit(Link& link, Script closing);

 private:
  struct Stream {
    std::string key;
    size_t count = 0;
    bool is_vetted = false;
  };

  Status send(Link& link, Script& closing);

  std::string guard_key_;
  std::vector<Stream> streams_;
  std::vector<uint32_t> stream_of_slot_;  // Several slots may name one stream.
  std::vector<uint32_t> order_;           // Each XADD's stream.
  std::vector<std::string_view> parts_;
};

// Fails, naming the key and its type, unless `key` is missing or a stream that we may use.
Status vet_stream(Link& link, std::string_view key);

// The error for an XADD that the server refused.
std::unexpected<Error> explain_refusal(Link& link, Reply error, std::string_view key);

// The first stream of `destinations` in alphabetical order. Keys that are about them all share its slot.
std::string leading_stream(const Destinations& destinations);

}  // namespace ackbridge::redis
