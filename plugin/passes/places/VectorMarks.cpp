//===- VectorMarks.cpp - Marks the places of vector loops -----------------===//

#include "plugin/passes/places/VectorMarks.h"
#include "plugin/passes/Interlude.h"
#include "plugin/passes/places/Places.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ValueHandle.h"

using namespace llvm;
using namespace linktune;

namespace {

/// An innermost loop, as it was before the vectoriser ran.
struct ScalarLoop {
  /// The immediate dominator of its header, which will also dominate all the
  /// code that replaces it.
  WeakVH Before;
  /// Always has how often each place runs in every iteration. Sometimes has the
  /// places of conditional blocks, with a number for each such block.
  MapVector<CodePlace, unsigned> Always;
  MapVector<CodePlace, SmallVector<unsigned, 1>> Sometimes;
  DenseMap<CodePlace, unsigned> Factors;

  /// How many iterations the code in \p BB does at once.
  unsigned lanesIn(const BasicBlock &BB) const;
  /// \p PerLane are the blocks that each lane runs or skips by itself.
  void markBody(BasicBlock &Body, unsigned Lanes,
                ArrayRef<BasicBlock *> PerLane) const;
  void markVectorCode(ArrayRef<BasicBlock *> Blocks, const LoopInfo &Loops,
                      const DominatorTree &Dominators) const;
};

} // namespace

static bool runsEachTime(const BasicBlock *BB, const Loop &L,
                         const DominatorTree &Dominators) {
  return L.getLoopLatch() && Dominators.dominates(BB, L.getLoopLatch());
}

static std::vector<ScalarLoop> findScalarLoops(Function &F) {
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  std::vector<ScalarLoop> Found;
  for (const Loop *L : Loops.getLoopsInPreorder()) {
    if (!L->isInnermost())
      continue;
    ScalarLoop &S = Found.emplace_back();
    S.Before = Dominators.getNode(L->getHeader())->getIDom()->getBlock();
    for (BasicBlock *BB : L->blocks()) {
      for (const Mark &M : marksIn(*BB))
        if (runsEachTime(BB, *L, Dominators))
          S.Always[M.Place] += M.Times;
        else
          S.Sometimes[M.Place].push_back(M.Times);
      for (const Instruction &I : *BB)
        if (std::optional<CodePlace> Place = codePlaceOf(I))
          S.Factors[*Place] = std::max(S.Factors.lookup(*Place),
                                       I.getDebugLoc()->getDuplicationFactor());
    }
  }
  return Found;
}

unsigned ScalarLoop::lanesIn(const BasicBlock &BB) const {
  unsigned Lanes = 1;
  for (const Instruction &I : BB)
    if (std::optional<CodePlace> Place = codePlaceOf(I))
      if (unsigned Old = Factors.lookup(*Place))
        Lanes = std::max(Lanes, I.getDebugLoc()->getDuplicationFactor() / Old);
  return Lanes;
}

void ScalarLoop::markBody(BasicBlock &Body, unsigned Lanes,
                          ArrayRef<BasicBlock *> PerLane) const {
  for (const auto &[Place, Times] : Always)
    addMarks(Body, {{Place, Times * Lanes}});

  DenseMap<CodePlace, SmallVector<BasicBlock *>> Holders;
  for (BasicBlock *BB : PerLane)
    for (const Instruction &I : make_filter_range(*BB, leavesCode))
      if (std::optional<CodePlace> Place = codePlaceOf(I))
        if (auto &List = Holders[*Place]; List.empty() || List.back() != BB)
          List.push_back(BB);
  for (const auto &[Place, Times] : Sometimes) {
    ArrayRef<BasicBlock *> Blocks = Holders[Place];
    if (Blocks.size() != Lanes * Times.size() || !all_equal(Times))
      addMarks(Body, {{Place, /*Times=*/0}});
    else
      for (BasicBlock *BB : Blocks)
        addMarks(*BB, {{Place, Times.front()}});
  }
}

static bool accessesVector(const Instruction &I) {
  return isa<LoadInst, StoreInst>(I) &&
         getLoadStoreType(const_cast<Instruction *>(&I))->isVectorTy();
}

void ScalarLoop::markVectorCode(ArrayRef<BasicBlock *> Blocks,
                                const LoopInfo &Loops,
                                const DominatorTree &Dominators) const {
  // There may be a second, narrower vector body for the remaining iterations. A
  // body that runs only once is a plain block, and not a loop.
  SmallMapVector<unsigned, const Loop *, 2> LoopOfWidth;
  SmallMapVector<unsigned, BasicBlock *, 2> BlockOfWidth;
  BasicBlock *AnyVectorCode = nullptr;
  for (BasicBlock *BB : Blocks) {
    unsigned Lanes = lanesIn(*BB);
    if (Lanes == 1)
      continue;
    AnyVectorCode = BB;
    const Loop *L = Loops.getLoopFor(BB);
    if (L && !L->contains(cast<BasicBlock>(Before)))
      LoopOfWidth.insert({Lanes, L});
    else if (any_of(*BB, accessesVector))
      BlockOfWidth.insert({Lanes, BB});
  }

  for (auto [Lanes, L] : LoopOfWidth) {
    SmallVector<BasicBlock *> PerLane;
    for (BasicBlock *BB : L->blocks())
      if (!runsEachTime(BB, *L, Dominators))
        PerLane.push_back(BB);
    markBody(*L->getHeader(), Lanes, PerLane);
  }
  for (auto [Lanes, BB] : BlockOfWidth)
    if (!LoopOfWidth.contains(Lanes))
      markBody(*BB, Lanes, {});
  // If no vector body was recognised, mark the places as uncountable. Otherwise
  // the scalar remainder's counts would be taken for the whole loop's.
  if (AnyVectorCode && LoopOfWidth.empty() && BlockOfWidth.empty())
    markBody(*AnyVectorCode, /*Lanes=*/0, {});
}

static void markVectorCode(Function &F, ArrayRef<ScalarLoop> Scalars) {
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  // Each block goes with the nearest loop whose Before dominates it.
  DenseMap<const Value *, const ScalarLoop *> Following;
  for (const ScalarLoop &S : Scalars)
    Following[S.Before] = &S;
  MapVector<const ScalarLoop *, SmallVector<BasicBlock *>> Blocks;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F)) {
    const DomTreeNode *Above = Dominators.getNode(BB)->getIDom();
    if (const auto *S = Above ? Following.lookup(Above->getBlock()) : nullptr) {
      Blocks[S].push_back(BB);
      Following.try_emplace(BB, S);
    }
  }
  for (const auto &[S, List] : Blocks)
    S->markVectorCode(List, Loops, Dominators);
}

/// The function that is being vectorised, if it has places.
static Function *vectorised(StringRef Pass, const Any &IR) {
  if (Pass != "LoopVectorizePass")
    return nullptr;
  const Function *F = any_cast<const Function *>(IR);
  return hasPlaces(*F) ? const_cast<Function *>(F) : nullptr;
}

void linktune::markVectorLoops(PassInstrumentationCallbacks &PIC) {
  auto Scalars = std::make_shared<std::vector<ScalarLoop>>();
  PIC.registerBeforeNonSkippedPassCallback(
      [Scalars](StringRef Pass, const Any &IR) {
        if (Function *F = vectorised(Pass, IR))
          *Scalars = findScalarLoops(*F);
      });
  PIC.registerAfterPassCallback([Scalars, &PIC](StringRef Pass, const Any &IR,
                                                const PreservedAnalyses &Kept) {
    Function *F = vectorised(Pass, IR);
    if (!F)
      return;
    if (Interlude<MarkVectorsPass, Function> Marking(PIC, *F);
        !Kept.areAllPreserved() && Marking.begin())
      markVectorCode(*F, *Scalars);
    Scalars->clear();
  });
}
