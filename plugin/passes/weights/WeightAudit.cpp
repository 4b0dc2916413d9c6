//===- WeightAudit.cpp - Reports lost and wrong branch weights ------------===//

#include "plugin/passes/weights/WeightAudit.h"
#include "plugin/analysis/Counts.h"
#include "plugin/analysis/Remarks.h"
#include "plugin/analysis/weights/Choice.h"
#include "plugin/analysis/weights/Marks.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include <cmath>

using namespace llvm;
using namespace linktune;
using namespace linktune::schema;

namespace {
struct Finding {
  Instruction *Choice;
  Mark Noted;
  PlaceCount Place;
  /// Its position in the module.
  size_t Index;
};

/// How often the selects or the branches of a function are executed.
struct Coverage {
  double Total = 0, Lost = 0, WithoutOrigin = 0;
};
} // namespace

static void reportCoverage(const Function &F, const Coverage &Selects,
                           const Coverage &Branches) {
  auto Key = [](StringRef Name, double Count) {
    return RemarkKey(Name, uint64_t(std::llround(std::min(Count, 1e18))));
  };
  OptimizationRemarkAnalysis R(pass::Weights, name::WeightCoverage, &F);
  R << "of " << Key(key::Selects, Selects.Total) << " executed selects, "
    << Key(key::SelectsLost, Selects.Lost) << " lost their weights and "
    << Key(key::SelectsWithoutOrigin, Selects.WithoutOrigin)
    << " never had any; of " << Key(key::Branches, Branches.Total)
    << " executed branches, " << Key(key::BranchesLost, Branches.Lost)
    << " and " << Key(key::BranchesWithoutOrigin, Branches.WithoutOrigin);
  emitRemark(R, {Selects.Total + Branches.Total,
                 isEstimated(*F.getEntryBlock().getTerminator())});
}

static void examine(Function &F, std::vector<Finding> &Findings) {
  // LLVM's frequencies are the ones that fill in for missing weights. They are
  // not taken from the analysis manager, where later passes would find them.
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  BranchProbabilityInfo Probabilities(F, Loops);
  BlockFrequencyInfo Frequencies(F, Probabilities, Loops);
  double PerFrequency =
      exactEntryCount(F) / Frequencies.getEntryFreq().getFrequency();

  Coverage Selects, Branches;
  for (BasicBlock &BB : F) {
    PlaceCount Place = {Frequencies.getBlockFreq(&BB).getFrequency() *
                            PerFrequency,
                        isEstimated(*BB.getTerminator())};
    for (Instruction &I : BB) {
      std::optional<Mark> Noted = readMark(markOn(I));
      I.setMetadata(MarkKind, nullptr);
      if (!isChoice(I))
        continue;
      // Skip a mark that is out of date, as when a profile that was applied
      // later has replaced the lost weights.
      bool Weighted = bool(Weights(I));
      if (Noted && (Noted->What == Fate::Lost) != Weighted)
        Findings.push_back({&I, *Noted, Place, Findings.size()});
      Coverage &Kind = isa<SelectInst>(I) ? Selects : Branches;
      Kind.Total += Place.Count;
      if (!Weighted)
        (Noted ? Kind.Lost : Kind.WithoutOrigin) += Place.Count;
    }
  }
  if (Selects.Total + Branches.Total > 0)
    reportCoverage(F, Selects, Branches);
}

template <typename Remark>
static void report(const Finding &Found, StringRef Deed, StringRef Sequel) {
  const Instruction *I = Found.Choice;
  emitRemark(Remark(pass::Weights, nameOf(Found.Noted.What), I)
                 << RemarkKey(key::ByPass, Found.Noted.Pass) << Deed
                 << RemarkKey(key::Choice, isa<BranchInst>(I)
                                               ? "branch"
                                               : I->getOpcodeName())
                 << Sequel,
             Found.Place);
}

static void report(const Finding &Found) {
  StringRef Dropped = " dropped the weights of this ";
  StringRef Spoilt = " left wrong weights on this ";
  switch (Found.Noted.What) {
  case Fate::Lost:
    return report<OptimizationRemarkMissed>(Found, Dropped, "");
  case Fate::Broken:
    return report<OptimizationRemarkMissed>(Found, Spoilt, "");
  case Fate::Restored:
    return report<OptimizationRemark>(Found, Dropped, "; they were restored");
  case Fate::Corrected:
    return report<OptimizationRemark>(Found, Spoilt, "; they were corrected");
  }
}

void AuditWeightsPass::audit(Module &M) const {
  if (!wantsRemarks(M.getContext(), pass::Weights))
    Listener.update([](linktune::Findings &F) { F.AuditUnheard = true; });
  std::vector<Finding> Findings;
  for (Function &F : M)
    if (!F.isDeclaration())
      examine(F, Findings);
  sort(Findings, [](const Finding &A, const Finding &B) {
    return std::tie(B.Place.Count, A.Index) < std::tie(A.Place.Count, B.Index);
  });
  for (const Finding &Found : Findings)
    report(Found);
}
