// An owned transaction: an order ships whole, or not at all.
#include <ackbridge/ackbridge.hpp>

struct Order {
  std::uint64_t id;
  std::vector<std::string> items;
};

struct Shipment {
  std::uint64_t order_id;
  std::string item;
};

using Shipments = ab::Slot<"shipments", Shipment>;

ab::Outcome ship(const Order& order, ab::Out<Shipments> shipments, const ab::Context& context) {
  auto txn = shipments.transaction();
  for (const auto& item : order.items) {
    if (item.empty()) {
      context.warn("an item has no name, so order ", order.id, " ships nothing");
      std::move(txn).abort();
      return ab::drop();
    }
    txn.publish(Shipment{order.id, item});
  }
  std::move(txn).commit();
  return ab::ack();
}
AB_HANDLER(ship);
