//===- Burst.cpp - One stretch of a thread's execution --------------------===//

#include "tools/record/Burst.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace linktune;

void Burst::append(const Path &P) {
  Blocks += P.Trace.size();
  Ends = P.Ends;
  if (P.Trace.empty())
    return;

  // This loop runs once for every block recorded. A small cache in front of
  // the list is several times faster than a hash table.
  struct Slot {
    uint64_t Pair = 0, Count = 0;
  };
  const unsigned SlotBits = std::min(12U, Log2_64(P.Trace.size()) + 1);
  std::vector<Slot> Slots(size_t(1) << SlotBits);

  auto Evict = [&](const Slot &S) {
    // A wild store in the sandbox could have spoiled the trace.
    uint32_t From = S.Pair >> 32, To = S.Pair;
    if (S.Count && From < P.Blocks.size() && To < P.Blocks.size())
      Edges.push_back({P.Blocks[From], P.Blocks[To].Begin, S.Count});
  };
  uint64_t Pair = P.Trace.front();
  for (uint32_t Next : P.Trace.drop_front()) {
    Pair = Pair << 32 | Next;
    Slot &S = Slots[Pair * 0x9e3779b97f4a7c15 >> (64 - SlotBits)];
    if (LLVM_UNLIKELY(S.Pair != Pair)) {
      Evict(S);
      S = {Pair, 0};
    }
    ++S.Count;
  }
  for_each(Slots, Evict);

  // Otherwise the last block may not have finished.
  if (Ends == Ending::SystemCall && P.Trace.back() < P.Blocks.size()) {
    const Block &Last = P.Blocks[P.Trace.back()];
    Edges.push_back({Last, Last.end(), 1});
  }
}

void Burst::endLeadIn() {
  LeadInEdges = Edges.size();
  LeadInBlocks = Blocks;
}

void Burst::dropLeadIn() {
  if (Blocks - LeadInBlocks < LeadInBlocks / 16)
    return;
  Edges.erase(Edges.begin(), Edges.begin() + std::exchange(LeadInEdges, 0));
  Blocks -= std::exchange(LeadInBlocks, 0);
}
