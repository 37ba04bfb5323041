// What a route asks of a broker. A route knows no broker beyond this, and a broker knows no route.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/clock.h"
#include "core/console.h"
#include "core/outbox.h"
#include "core/result.h"
#include "core/sink.h"
#include "core/source.h"

namespace ackbridge {

// How a stream entry holds a message. `name` is a value of the config's `format`.
struct Layout {
  std::string name = "auto";
  std::string body_field;
};

struct Destination {
  std::string name;  // The stream or queue.
  Layout layout;
  std::string partitioning;  // In words, how a partition is chosen, if the config says.
};

// Indexed by slot. The slots that go elsewhere have an empty name.
using Destinations = std::vector<Destination>;

struct Subscription {
  std::string route;  // For the log and dead letters.
  std::string name;   // The stream or queue.
  std::string group;
  bool start_at_newest = false;
  Millis lease{30'000};
  size_t workers = 1;  // A read from a queue spreads over at least this many partitions, if it can.
  // False if only `Message::entry` or `Message::payload` will be used.
  bool needs_body = true;

  // Streams only.
  Layout layout;
  bool trim_consumed = false;
  std::string dead_letter_stream;
  // Set on a keyed route. Its error becomes the input's fault.
  std::function<Result<std::string_view>(const Message&, Arena&)> key_of;
};

// Something about a broker or its set-up that endangers the guarantee or stops a route.
struct Finding {
  bool is_error = false;
  std::string message;
};

// One configured broker, shared by every route. Any thread. Making one, or its encoders and publishers,
// does not touch the network, so a daemon starts while its brokers are down.
class Broker {
 public:
  virtual ~Broker() = default;

  // Where it is, without credentials.
  [[nodiscard]] virtual std::string address() const = 0;
  // Where a sink for these destinations keeps its permits and receipts.
  [[nodiscard]] virtual std::string receipt_address(const Destinations&) const { return address(); }
  // The number of small messages per read or commit at which it is fastest.
  [[nodiscard]] virtual size_t best_batch() const = 0;
  // Whether it can serve now. Called about once a second.
  virtual Status ping() = 0;
  // Checks the server, and a route's use of it, without changing anything. `subscription` may be null.
  virtual Result<std::vector<Finding>> inspect(const Subscription* subscription,
                                               const Destinations& destinations) = 0;

  // `local` are the transactional slots on this same broker, whose outputs come with a Settlement.
  virtual std::unique_ptr<Source> make_source(const Subscription& subscription,
                                              const Destinations& local) = 0;
  virtual std::unique_ptr<Sink> make_sink(const Destinations& destinations) = 0;
  virtual std::unique_ptr<Publisher> make_publisher(const Destinations& destinations) = 0;
  virtual std::unique_ptr<Encoder> make_encoder(const Destination& destination) = 0;
  virtual Result<std::unique_ptr<Console>> make_console(const Subscription&) {
    return fail(Fault::config, "{} offers no way to do this; use that server's own tools", address());
  }
};

}  // namespace ackbridge
