//===- CodePlaces.cpp - The places of instructions ------------------------===//

#include "plugin/analysis/CodePlaces.h"
#include "plugin/profile/Discriminators.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace linktune;

std::optional<CodePlace> linktune::codePlaceOf(const Instruction &I) {
  const DILocation *Loc = I.getDebugLoc();
  if (!Loc || !Loc->getLine())
    return std::nullopt;
  return CodePlace{Loc->getScope()->getSubprogram(), Loc->getInlinedAt(),
                   Loc->getLine(), Loc->getBaseDiscriminator()};
}

bool linktune::leavesCode(const Instruction &I) {
  if (const auto *Branch = dyn_cast<BranchInst>(&I))
    return Branch->isConditional();
  const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I);
  return !isa<PHINode>(I) && !(Intrinsic && Intrinsic->isAssumeLikeIntrinsic());
}

bool linktune::surelyLeavesCode(const Instruction &I) {
  return leavesCode(I) && (I.isTerminator() || I.mayReadOrWriteMemory());
}

MapVector<CodePlace, PlaceBlocks> linktune::findCopies(Function &F) {
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  MapVector<CodePlace, PlaceBlocks> Places;
  auto Add = [&](PlaceBlocks &P, Instruction &I) {
    BasicBlock *BB = I.getParent();
    auto IsInSameLoop = [&](const BasicBlock *Earlier) {
      return Loops.getLoopFor(Earlier) == Loops.getLoopFor(BB);
    };
    P.Factor = std::max(P.Factor, I.getDebugLoc()->getDuplicationFactor());
    P.AccessesMemory |= I.mayReadOrWriteMemory();
    // A dominated block is a later part of the same copy, as after an inlined
    // call.
    if (any_of(reverse(P.Copies), [&](const BasicBlock *Earlier) {
          return IsInSameLoop(Earlier) && Dominators.dominates(Earlier, BB);
        }))
      return;
    // A part that was moved into a predecessor is not a copy either.
    erase_if(P.Copies, [&](const BasicBlock *Earlier) {
      return IsInSameLoop(Earlier) && Earlier->getSingleSuccessor() == BB;
    });
    P.Copies.push_back(BB);
  };

  // Use arithmetic to locate a place only if it has no other code.
  ReversePostOrderTraversal<Function *> Order(&F);
  for (bool Sure : {true, false}) {
    size_t Settled = Places.size();
    for (BasicBlock *BB : Order) {
      for (Instruction &I : make_filter_range(*BB, leavesCode)) {
        std::optional<CodePlace> Place = codePlaceOf(I);
        if (!Place || Place->Base == MergedBase || surelyLeavesCode(I) != Sure)
          continue;
        auto Entry = Places.insert({*Place, {}}).first;
        if (size_t(Entry - Places.begin()) >= Settled)
          Add(Entry->second, I);
      }
    }
  }
  return Places;
}
