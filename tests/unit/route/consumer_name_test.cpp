#include "route/consumer_name.h"

#include <doctest/doctest.h>

namespace ackbridge::route {

TEST_CASE("a name of this process is dead once it is given up") {
  std::optional<ConsumerName> name(std::in_place);
  const std::vector<Holder> holders{{name->text()}};
  Coroner coroner;
  CHECK(coroner.dead_among(holders).empty());
  name.reset();
  CHECK(coroner.dead_among(holders).size() == 1);
  CHECK(ConsumerName().text() != holders.front().name);
}

TEST_CASE("a process of this host without a beacon is dead at the start, but later waits for its lease") {
  const std::string host = ConsumerName().text().substr(0, std::string_view("ackbridge-01234567-").size());
  const Holder predecessor{host + "0000000000000001-1"};
  const Holder namesake{host + "0000000000000002-1"};
  const Holder stranger{"worker-7"};
  Coroner coroner;
  CHECK(coroner.dead_among({predecessor, stranger}).size() == 1);
  const auto dead = coroner.dead_among({predecessor, namesake, stranger});
  REQUIRE(dead.size() == 1);
  CHECK(dead.front().name == predecessor.name);
  CHECK(coroner.dead_among({{.name = namesake.name, .expired = true}}).size() == 1);
}

}  // namespace ackbridge::route
