//===- Budget.cpp - Simulates inlining within a budget --------------------===//

#include "plugin/flow/Budget.h"
#include <queue>
#include <tuple>

using namespace llvm;
using namespace linktune;

namespace {
struct Offer {
  double Rank, Count;
  unsigned Owner, Callee;
  /// How many inlinings it took to bring this call into Owner.
  unsigned Depth;

  /// Ties are broken, so that the order of the offers cannot matter.
  bool operator<(const Offer &Other) const {
    return std::tie(Rank, Count, Owner, Callee, Depth) <
           std::tie(Other.Rank, Other.Count, Other.Owner, Other.Callee,
                    Other.Depth);
  }
};
} // namespace

/// Limits the depth of inlining, so that recursive calls do not go on for ever.
static constexpr unsigned MaxDepth = 4;
/// The least that a call is charged. One that seems to shrink its caller may
/// not really do so.
static constexpr double LeastPrice = 8;

Spending linktune::simulateInlining(ArrayRef<SimulatedFunction> Functions,
                                    double Budget, double HotCount) {
  auto PriceOf = [&](unsigned Callee) {
    return std::max(Functions[Callee].Cost.bytesAdded(), LeastPrice);
  };
  std::priority_queue<Offer> Offers;
  auto OfferCalls = [&](unsigned Owner, unsigned Of, double Share,
                        unsigned Depth) {
    for (auto [Callee, Count] : Functions[Of].Calls)
      if (const CallCost &Cost = Functions[Callee].Cost;
          Cost.Bytes && Count * Share >= HotCount)
        Offers.push(
            {gainPerByte(Count * Share, Cost.cyclesSaved(), PriceOf(Callee)),
             Count * Share, Owner, Callee, Depth});
  };
  for (unsigned F = 0; F < Functions.size(); ++F)
    OfferCalls(F, F, /*Share=*/1, /*Depth=*/0);

  Spending Result = {std::vector<double>(Functions.size())};
  double Left = Budget;
  while (!Offers.empty()) {
    Offer Best = Offers.top();
    Offers.pop();
    double Price = PriceOf(Best.Callee);
    if (Price > Left) {
      Result.Bytes[Best.Owner] += Left;
      Result.Threshold = Best.Rank;
      return Result;
    }
    Left -= Price;
    Result.Bytes[Best.Owner] += Price;
    if (Best.Depth < MaxDepth && Best.Callee != Best.Owner)
      OfferCalls(Best.Owner, Best.Callee,
                 Best.Count /
                     std::max(Functions[Best.Callee].Entries, Best.Count),
                 Best.Depth + 1);
  }
  Result.Left = Left;
  return Result;
}
