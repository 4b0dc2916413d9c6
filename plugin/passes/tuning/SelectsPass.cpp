//===- SelectsPass.cpp - Weighs one-sided selects -------------------------===//

#include "plugin/passes/tuning/SelectsPass.h"
#include "plugin/analysis/Hotness.h"
#include "plugin/analysis/SourcePlaces.h"
#include "plugin/passes/WriteCounts.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace linktune;

#define DEBUG_TYPE "linktune-selects"

ALWAYS_ENABLED_STATISTIC(NumWeighed, "Number of one-sided selects weighed");

/// The code generator turns a select into a branch only above this probability.
static constexpr double OneSided = 0.99;

/// How often the condition of \p Select held, if that is known.
static std::optional<double> chanceOf(const SelectInst &Select,
                                      const ProfileValues *Values) {
  const Value *Condition = Select.getCondition();
  const auto *Test = dyn_cast<ICmpInst>(Condition);
  if (!Condition->getType()->isIntegerTy() ||
      !(Test || isa<TruncInst, Argument, CallInst>(Condition)))
    return std::nullopt;
  // A flag is compared with zero.
  CmpInst::Predicate How = Test ? Test->getPredicate() : CmpInst::ICMP_NE;
  bool IsOrdered = ICmpInst::isRelational(How);
  if (IsOrdered) {
    // The code generator may also swap the operands of a comparison that is
    // wider than a register.
    const auto *Bound = dyn_cast<ConstantInt>(Test->getOperand(1));
    if (!Bound || Bound->getBitWidth() > 64)
      return std::nullopt;
  }
  ArrayRef<double> Seen =
      seenAt(Select, IsOrdered ? Measure::Below : Measure::Equal, Values);
  if (Seen.empty() || !(Seen[0] + Seen[1]))
    return std::nullopt;
  return Seen[How == CmpInst::ICMP_EQ || ICmpInst::isLT(How) ||
              ICmpInst::isLE(How)] /
         (Seen[0] + Seen[1]);
}

static void explain(const SelectInst &Select, PlaceCount Place) {
  using namespace schema;
  if (wantsRemarks(Select.getContext(), pass::Selects))
    emitRemark(OptimizationRemark(pass::Selects, name::OneSidedSelect, &Select)
                   << "weighed a select that nearly always goes one way",
               Place);
}

PreservedAnalyses SelectsPass::run(Function &F, FunctionAnalysisManager &AM) {
  if (F.hasOptNone() || F.hasOptSize())
    return PreservedAnalyses::all();
  for (Instruction &I : instructions(F)) {
    auto *Select = dyn_cast<SelectInst>(&I);
    if (!Select || Select->hasMetadata(LLVMContext::MD_unpredictable))
      continue;
    std::optional<double> Chance = chanceOf(*Select, Values);
    if (!Chance || std::max(*Chance, 1 - *Chance) <= OneSided)
      continue;
    constexpr uint32_t Scale = 100000;
    uint32_t True = *Chance * Scale;
    setBranchWeights(I, {True + 1, Scale - True + 1}, /*IsExpected=*/false);
    setEstimated(I, false);
    ++NumWeighed;
    // An imported function gets its remark in the module that defines it.
    if (std::optional<Hotness> Heat = Hotness::get(F, AM))
      explain(*Select, Heat->of(*I.getParent()));
  }
  return PreservedAnalyses::all();
}
