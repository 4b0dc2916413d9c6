//===- Orders.h - The table that queries run on ---------------------------===//

#ifndef EXAMPLE_ORDERS_H
#define EXAMPLE_ORDERS_H

#include "Value.h"

#include <array>
#include <vector>

constexpr std::array<std::string_view, 7> ColumnNames = {
    "day", "country", "status", "units", "price", "discount", "weight"};

using Row = std::array<Value, ColumnNames.size()>;

/// Makes up a shop's orders: the same ones for the same seed.
class Orders {
public:
  explicit Orders(uint64_t Seed) : State(Seed) {}

  std::vector<Row> nextBatch(size_t Size);

private:
  int64_t below(int64_t Limit);

  uint64_t State;
  int64_t Count = 0;
};

#endif // EXAMPLE_ORDERS_H
