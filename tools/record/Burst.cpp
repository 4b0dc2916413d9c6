//===- Burst.cpp - One stretch of a thread's execution --------------------===//
//
// Turns a path into edge counts, and corrects the bias of paths that end early.
//
// Look-ahead cannot continue past most system calls. Take a server that reads a
// request, parses it, answers it and reads again. Bursts start at evenly
// distributed points, but all of them end at the read:
//
//   read | parse ......... | answer ........ | read
//          <-------------------------------->
//                     <--------------------->
//                                <---------->
//
// Nearly every burst sees the answering, and only the early ones see the
// parsing. The start points have no such bias. So where paths usually end
// early, a burst gives most of its weight to its first 1/32, which is a fair
// sample of all but the first 1/32 of the request. The rest of the path keeps a
// little weight, to show which code runs at all.
//
// The cost is one hash table update for each block of the path.
//
//===----------------------------------------------------------------------===//

#include "tools/record/Burst.h"
#include "llvm/Support/MathExtras.h"
#include <cmath>

using namespace llvm;
using namespace linktune;

/// Adds the steps of \p Trace, from each block to the next.
void Burst::count(ArrayRef<uint32_t> Trace, ArrayRef<Block> Known,
                  double ShareOfStep) {
  // This loop runs once for every block recorded, and is several times faster
  // than with a DenseMap. The table is emptied when it is a quarter full.
  struct Slot {
    uint64_t Pair = 0, Count = 0;
  };
  const unsigned SlotBits = std::clamp(Log2_64(Trace.size()), 8U, 18U) - 3;
  std::vector<Slot> Slots(size_t(1) << SlotBits);
  size_t Used = 0;

  auto Empty = [&] {
    for (Slot &S : Slots) {
      // A wild store in the sandbox could have corrupted the trace.
      uint32_t From = S.Pair >> 32, To = S.Pair;
      if (S.Count && From < Known.size() && To < Known.size())
        Parts.push_back({Known[From], Known[To].Begin, S.Count * ShareOfStep});
      S.Count = 0;
    }
    Used = 0;
  };
  uint64_t Pair = Trace.front();
  for (uint32_t Next : Trace.drop_front()) {
    Pair = Pair << 32 | Next;
    size_t Index = Pair * 0x9e3779b97f4a7c15 >> (64 - SlotBits);
    while (LLVM_UNLIKELY(Slots[Index].Pair != Pair) && Slots[Index].Count)
      Index = (Index + 1) & (Slots.size() - 1);
    Slots[Index].Pair = Pair;
    if (LLVM_UNLIKELY(!Slots[Index].Count++) && ++Used > Slots.size() / 4)
      Empty();
  }
  Empty();
}

static std::vector<CodeAddress> findStack(const Path &P) {
  constexpr size_t MaxFrames = 32, MaxSteps = 100000;
  std::vector<CodeAddress> Stack;
  // Treat the first block as a return target, so that it starts the stack.
  int Depth = -1;
  for (uint32_t Index : P.Trace.take_front(MaxSteps)) {
    if (Index >= P.Blocks.size() || Stack.size() == MaxFrames)
      break;
    const Block &B = P.Blocks[Index];
    if (LLVM_UNLIKELY(Depth < 0)) {
      Stack.push_back(B.Begin);
      Depth = 0;
    }
    Depth += int(B.Exit == Transfer::Call) - int(B.Exit == Transfer::Return);
  }
  return Stack;
}

Burst::Burst(const Path &P, size_t Wanted, double Usual, double Seconds)
    : Stack(findStack(P)), Blocks(P.Trace.size()),
      Length(double(Blocks) / Wanted), Ends(P.Ends), Instruction(P.Instruction),
      Seconds(Seconds), Weight(Seconds) {
  if (Blocks < 2)
    return;
  size_t Steps = Blocks - 1;
  // There is no bias to correct if paths are mostly complete, or if this one
  // was ended by a limit and not by a particular instruction.
  bool EndsAtPlace = Ends != Ending::Limit && Ends != Ending::Time;
  double Reach = std::clamp(Usual / Wanted, Length, 1.0);
  double Skewed = EndsAtPlace ? 0.98 * (1 - std::pow(Reach, 3)) : 0;
  // A path that is far shorter than recent ones would only add noise, so it
  // gets less weight. That threshold is lower where all paths end early,
  // because only the short ones then show the code just before a system call.
  double FarShorter = Usual * std::clamp(Usual / Wanted, 1.0 / 8, 1.0) / 4;
  double Trust = EndsAtPlace ? std::min(1.0, Blocks / FarShorter) : 1;
  // Code that touches many pages misses the cache, and runs fewer blocks in a
  // second. One unit of PageWork corresponds to about one miss.
  constexpr double BlocksPerMiss = 50;
  Weight /= 1 + BlocksPerMiss * P.PageWork / (EndsAtPlace ? Wanted : Blocks);

  // Each window is a prefix of the path, and spreads its share of the weight
  // evenly over its steps. A very short path does not get its full share, or
  // its few blocks would look hot.
  constexpr size_t MinWindow = 64;
  struct Window {
    size_t Steps;
    double Share;
  };
  const Window Windows[] = {{Steps, 1 - Skewed},
                            {Steps / 8, Skewed / 8},
                            {Steps / 32, Skewed * 7 / 8}};
  auto EndOf = [&](size_t I) {
    if (I == std::size(Windows) || !Windows[I].Share)
      return size_t(0);
    return std::min(std::max(Windows[I].Steps, MinWindow), Steps);
  };
  double ShareOfStep = 0;
  for (auto [I, W] : enumerate(Windows)) {
    ShareOfStep +=
        Trust * W.Share / std::max(W.Steps, std::min(MinWindow, Wanted - 1));
    size_t Begin = EndOf(I + 1), End = EndOf(I);
    if (Begin < End)
      count(P.Trace.slice(Begin, End - Begin + 1), P.Blocks, ShareOfStep);
    // At any other ending the last block may not have finished.
    if (!I && Ends == Ending::SystemCall && P.Trace.back() < P.Blocks.size()) {
      const Block &Last = P.Blocks[P.Trace.back()];
      Parts.push_back({Last, Last.end(), ShareOfStep});
    }
  }
}
