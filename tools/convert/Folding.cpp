//===- Folding.cpp - Shares out the counts of folded functions ------------===//

#include "tools/convert/Folding.h"
#include "llvm/ADT/STLExtras.h"
#include <cmath>
#include <numeric>

using namespace llvm;
using namespace linktune;

using Shares = std::vector<std::vector<TwinShare>>;

/// Sets the shares of \p Group from its callers'. Returns the largest change.
static double update(Shares &All, unsigned Number, const TwinGroup &Group,
                     ArrayRef<const TwinCall *> Incoming) {
  std::vector<double> Named(Group.Size);
  double Unnamed = Group.Entries;
  for (const TwinCall *Call : Incoming) {
    double Count = Call->Count;
    if (Call->Caller)
      Count *= All[Call->Caller->Group][Call->Caller->Member].OfCounts;
    Unnamed -= Count;
    // Self-recursive calls do not change the result, and would slow
    // convergence.
    if (!Call->Caller || Call->Caller->Group != Number ||
        Call->Caller->Member != Call->Callee.Member)
      Named[Call->Callee.Member] += Count;
  }
  // Ignore a remainder that is only rounding error, or a function that never
  // ran would get a share.
  double Sum = std::accumulate(Named.begin(), Named.end(), 0.0);
  Unnamed = Unnamed >= 0.5 ? Unnamed : Sum == 0;

  unsigned Unreached = count(Named, 0.0);
  double Change = 0;
  for (auto [Share, Calls] : zip(All[Number], Named)) {
    Share.OfUnnamedCalls =
        Unreached ? double(Calls == 0) / Unreached : 1.0 / Group.Size;
    double New = (Calls + Unnamed * Share.OfUnnamedCalls) / (Sum + Unnamed);
    Change = std::max(Change, std::abs(New - Share.OfCounts));
    Share.OfCounts = New;
  }
  return Change;
}

/// Sets the initial shares, first from callers that were not folded, and then
/// breadth first through the groups that those reach. With recursion through
/// several groups, a worse start would take as many rounds to correct as the
/// recursion is deep.
static void guess(Shares &All, ArrayRef<TwinGroup> Groups,
                  ArrayRef<std::vector<const TwinCall *>> Incoming) {
  std::vector<std::vector<unsigned>> Callees(Groups.size());
  std::vector<unsigned> Order;
  for (auto [Number, Calls] : enumerate(Incoming))
    for (const TwinCall *Call : Calls)
      (Call->Caller ? Callees[Call->Caller->Group] : Order).push_back(Number);

  std::vector<bool> Guessed(Groups.size());
  for (size_t Next = 0; Next != Order.size(); ++Next) {
    unsigned Number = Order[Next];
    if (Guessed[Number])
      continue;
    Guessed[Number] = true;
    update(All, Number, {Groups[Number].Size, /*Entries=*/0}, Incoming[Number]);
    append_range(Order, Callees[Number]);
  }
  for (auto [Number, Group] : enumerate(Groups))
    if (!Guessed[Number])
      update(All, Number, Group, {});
}

Shares linktune::shareOut(ArrayRef<TwinGroup> Groups,
                          ArrayRef<TwinCall> Calls) {
  Shares All;
  for (const TwinGroup &Group : Groups)
    All.emplace_back(Group.Size);
  std::vector<std::vector<const TwinCall *>> Incoming(Groups.size());
  for (const TwinCall &Call : Calls)
    Incoming[Call.Callee.Group].push_back(&Call);

  guess(All, Groups, Incoming);
  constexpr unsigned MaxRounds = 1000;
  constexpr double Settled = 1e-9;
  double Change = 1;
  for (unsigned Round = 0; Round != MaxRounds && Change > Settled; ++Round) {
    Change = 0;
    for (auto [Number, Group] : enumerate(Groups))
      Change = std::max(Change, update(All, Number, Group, Incoming[Number]));
  }
  return All;
}
