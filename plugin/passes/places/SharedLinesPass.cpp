//===- SharedLinesPass.cpp - Keeps a line's blocks apart ------------------===//

#include "plugin/passes/places/SharedLinesPass.h"
#include "plugin/passes/places/Places.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

using Line = std::pair<const DIFile *, unsigned>;

static Line lineOf(const DILocation &Loc) {
  return {Loc.getFile(), Loc.getLine()};
}

/// With full debug information, each pair of braces is a scope too, and merged
/// code may get any of them. So put those on this line inside a mergedScope().
static void encloseBraces(const DILocation &Loc) {
  DILocalScope *Scope = Loc.getScope()->getNonLexicalBlockFileScope();
  while (auto *Braces = dyn_cast<DILexicalBlock>(Scope)) {
    if (Braces->getLine() != Loc.getLine() || !Braces->isDistinct())
      return;
    Scope = Braces->getScope()->getNonLexicalBlockFileScope();
    constexpr unsigned ScopeOperand = 1;
    Braces->replaceOperandWith(ScopeOperand,
                               mergedScope(*Scope, Braces->getFile()));
  }
}

static void separateBlocks(Function &F) {
  DenseSet<Line> Shared;
  for (const Instruction &I : instructions(F))
    if (const DILocation *Loc = I.getDebugLoc(); Loc && Loc->getDiscriminator())
      Shared.insert(lineOf(*Loc));

  for (BasicBlock &BB : F) {
    // Take the first discriminator of each line as the block's own. A second
    // call on the same line has a different one.
    SmallDenseMap<Line, unsigned> Own;
    for (const Instruction &I : BB)
      if (const DILocation *Loc = I.getDebugLoc();
          Loc && !isa<IntrinsicInst>(I))
        Own.try_emplace(lineOf(*Loc), Loc->getDiscriminator());

    for (Instruction &I : BB) {
      const DILocation *Loc = I.getDebugLoc();
      if (!codePlaceOf(I) || I.isDebugOrPseudoInst() ||
          !Shared.contains(lineOf(*Loc)))
        continue;
      encloseBraces(*Loc);
      unsigned Given = Loc->getDiscriminator();
      setDiscriminator(I, Given ? Given : Own.lookup(lineOf(*Loc)));
    }
  }
}

PreservedAnalyses SharedLinesPass::run(Module &M, ModuleAnalysisManager &) {
  for (Function &F : make_filter_range(M, hasPlaces))
    separateBlocks(F);
  return PreservedAnalyses::all();
}
