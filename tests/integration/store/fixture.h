#pragma once

#include <doctest/doctest.h>

#include <memory>
#include <string>
#include <vector>

#include "queue/store/broker.h"
#include "support/must.h"
#include "support/postgres.h"
#include "support/wait.h"

namespace ackbridge::queue {

using namespace std::chrono_literals;
using Texts = std::vector<std::string>;
using test::eventually;

// Appends the payload 1 to the partition `p`, as another daemon would.
inline const std::string bare_append = R"sql(
  SELECT ackbridge.commit(0, 0, '{"(q,p,1,f,0)"}', '{"(1,0,1,,,,1)"}', '{}', '{}', '{}', '{}', NULL, 0, 0, '', '', 0, '')
)sql";

// One daemon's store. Unless a test says otherwise, it uses the queue `q` and the group `g`.
class Client {
 public:
  explicit Client(const std::string& url) : store(std::make_shared<Store>("queue", config::Queue{url})) {}

  Pushed push(std::string_view payload, std::string_view id = "", std::string_view partition = "p") const;
  // The payloads `from` up to `to`, each with itself as its id if `with_ids`.
  std::vector<Pushed> push_numbers(int from, int to, bool with_ids = false,
                                   std::string_view partition = "p") const;
  // Fills in the queue, the group and the mode `all`.
  [[nodiscard]] Popped pop(PopRequest request = {}) const;
  // Of the pop's first partition.
  Acked ack(const Popped& popped, size_t index, AckStatus status = AckStatus::completed) const;
  // Pops and acks until nothing is left.
  Texts drain(const PopRequest& request = {}) const;
  // For a list of daemons.
  [[nodiscard]] Client this_daemon() const { return *this; }

  std::shared_ptr<Store> store;
};

// A store on a new database.
struct Fixture : Client {
  explicit Fixture(const std::string& its_url = test::PostgresServer::shared().fresh_url())
      : Client(its_url), url(its_url), sql(its_url) {}

  // Sets options of `q`, given as a JSON object.
  void configure(const std::string& options);

  std::string url;
  test::Sql sql;
};

// A route's source on `q`, open under a name.
struct Reader {
  Reader(const Client& client, const std::string& name, Subscription subscription = {});

  // Waits for it.
  [[nodiscard]] std::unique_ptr<Batch> read(size_t count_max = 1'000) const;
  [[nodiscard]] bool finds_nothing() const;
  // Gives the inputs from `first` on these verdicts.
  Status settle(const Batch& batch, const std::vector<Verdict::Kind>& kinds, size_t first = 0,
                Millis delay = 0ms) const;
  void ack(const Batch& batch) const;

  std::unique_ptr<Source> source;
  Tenure tenure;
};

Texts payloads(const Batch& batch);
AckItem ack_of(const Popped& popped, size_t index, AckStatus status = AckStatus::completed);
Texts payloads(const Popped& popped);
Texts numbers(int from, int to);

}  // namespace ackbridge::queue
