//===- Orders.cpp - The table that queries run on -------------------------===//

#include "Orders.h"

int64_t Orders::below(int64_t Limit) {
  State = State * 6364136223846793005 + 1442695040888963407;
  return (State >> 33) % Limit;
}

std::vector<Row> Orders::nextBatch(size_t Size) {
  constexpr std::string_view Abroad[] = {"DE", "ES", "IT", "NL"};
  std::vector<Row> Batch(Size);
  // Most orders are alike: paid, from the home market, and for a few units.
  for (Row &Order : Batch)
    Order = {Value(Count++ / 500 % 365),
             Value(below(20) ? "FR" : Abroad[below(4)]),
             Value(below(50) ? "paid" : "refunded"),
             Value(1 + below(below(30) ? 4 : 100)),
             Value(100 + below(9900)),
             below(25) ? Value(below(4) * 5) : Value(),
             Value(50 + below(2000))};
  return Batch;
}
