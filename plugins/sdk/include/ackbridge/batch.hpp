// A handler whose first parameter is `ab::Batch<Body>&` gets many inputs in one call.
#pragma once

#include <optional>
#include <vector>

#include "ackbridge/slot.hpp"

namespace ab {

struct NoHeaders {};

template <class Body, class Contract = NoHeaders>
struct Item {
  Body body;
  Contract headers;
  Context context;
  std::optional<Outcome> outcome;  // If it is not set, the one that the handler returns.
};

// In source order, never empty, and without the inputs that could not be decoded.
template <class Body, class Contract = NoHeaders>
class Batch {
 public:
  using ItemType = Item<Body, Contract>;

  [[nodiscard]] std::size_t size() const { return items_.size(); }
  [[nodiscard]] auto begin() { return items_.begin(); }
  [[nodiscard]] auto end() { return items_.end(); }
  [[nodiscard]] auto begin() const { return items_.begin(); }
  [[nodiscard]] auto end() const { return items_.end(); }
  ItemType& operator[](std::size_t index) { return items_[index]; }
  const ItemType& operator[](std::size_t index) const { return items_[index]; }

 private:
  friend detail::Access;
  explicit Batch(std::vector<ItemType> items) : items_(std::move(items)) {}
  std::vector<ItemType> items_;
};

// A batch handler's slot. Each output belongs to one input, and shares its fate.
template <class S>
class BatchOut {
 public:
  using SlotType = S;

  template <class Body, class Contract>
  [[nodiscard]] Out<S> of(const Item<Body, Contract>& item) const {
    return detail::Access::make<Out<S>>(item.context, slot_);
  }

 private:
  friend detail::Access;
  explicit BatchOut(std::size_t slot) : slot_(slot) {}
  std::size_t slot_;
};

}  // namespace ab
