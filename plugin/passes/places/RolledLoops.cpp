//===- RolledLoops.cpp - Leaves the copying of loops to links -------------===//

#include "plugin/passes/places/RolledLoops.h"
#include "plugin/passes/places/Places.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/LoopUnrollPass.h"

using namespace llvm;
using namespace linktune;

/// Whether \p V is a constant, or is computed in \p L from constants alone.
static bool countsFromConstant(const Value *V, const Loop &L,
                               SmallPtrSetImpl<const Value *> &Seen) {
  const auto *I = dyn_cast<Instruction>(V);
  if (!I)
    return isa<Constant>(V);
  if (!L.contains(I) || I->mayReadOrWriteMemory())
    return false;
  constexpr unsigned MaxInstructions = 16;
  return !Seen.insert(I).second ||
         (Seen.size() <= MaxInstructions &&
          all_of(I->operands(), [&](const Value *Operand) {
            return countsFromConstant(Operand, L, Seen);
          }));
}

static bool unrollsToStraightCode(const Loop &L) {
  // The link could inline a call, and so add branches to the loop.
  auto IsCall = [](const Instruction &I) {
    return isa<CallBase>(I) && !isa<IntrinsicInst>(I);
  };
  SmallPtrSet<const Value *, 8> Seen;
  return L.getNumBlocks() == 1 && none_of(*L.getHeader(), IsCall) &&
         L.getLatchCmpInst() &&
         countsFromConstant(L.getLatchCmpInst(), L, Seen);
}

static bool awaitsUnrolling(const Function &F) {
  return hasPlaces(F) && any_of(F, [](const BasicBlock &BB) {
           MDNode *Hints =
               BB.getTerminator()->getMetadata(LLVMContext::MD_loop);
           return findOptionMDForLoopID(Hints, "llvm.loop.unroll.full") ||
                  findOptionMDForLoopID(Hints, "llvm.loop.unroll.enable");
         });
}

PreservedAnalyses ObeyPragmasPass::run(Function &F,
                                       FunctionAnalysisManager &AM) {
  if (!awaitsUnrolling(F))
    return PreservedAnalyses::all();
  return createFunctionToLoopPassAdaptor(
             LoopFullUnrollPass(/*OptLevel=*/2, /*OnlyWhenForced=*/true))
      .run(F, AM);
}

bool linktune::isLeftToLink(StringRef Pass, const Any &IR) {
  if (Pass == "JumpThreadingPass")
    return awaitsUnrolling(*any_cast<const Function *>(IR));
  if (Pass == "LoopFullUnrollPass") {
    const Loop &L = *any_cast<const Loop *>(IR);
    return hasPlaces(*L.getHeader()->getParent()) && !unrollsToStraightCode(L);
  }
  // WarnMissedTransformationsPass would warn of each pragma that is left for
  // the link to obey.
  return (Pass == "LoopVectorizePass" || Pass == "LoopUnrollPass" ||
          Pass == "WarnMissedTransformationsPass") &&
         hasPlaces(*any_cast<const Function *>(IR));
}
