//===- DispatchPass.cpp - Threads an interpreter's switch -----------------===//

#include "plugin/passes/tuning/DispatchPass.h"
#include "plugin/analysis/Counts.h"
#include "plugin/analysis/Hotness.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::schema;

#define DEBUG_TYPE "linktune-dispatch"

ALWAYS_ENABLED_STATISTIC(NumThreaded, "Number of switches made computed gotos");

static constexpr unsigned HotPercent = 80, MinCases = 8, MaxSpan = 512;

namespace {

/// A switch that is worth threading.
struct Dispatch {
  SwitchInst *Switch;
  /// The first value in the table, and how many follow before the default.
  APInt Least;
  uint64_t Span;
  MapVector<BasicBlock *, uint64_t> Weights;
};

} // namespace

static std::optional<Dispatch> planDispatch(SwitchInst &Switch) {
  SmallVector<uint32_t, 2> Weights = branchWeights(Switch);
  if (Switch.getNumCases() < MinCases || Weights.empty())
    return std::nullopt;

  // A table for every value of a byte needs no test at all.
  unsigned Bits = Switch.getCondition()->getType()->getIntegerBitWidth();
  Dispatch Plan = {&Switch, APInt::getZero(Bits), 0, {}};
  if (Bits <= 8) {
    Plan.Span = uint64_t(1) << Bits;
  } else {
    APInt Least = APInt::getSignedMaxValue(Bits), Most = ~Least;
    for (auto Case : Switch.cases()) {
      Least = APIntOps::smin(Least, Case.getCaseValue()->getValue());
      Most = APIntOps::smax(Most, Case.getCaseValue()->getValue());
    }
    // Starting at zero saves the subtraction.
    if (Least.isNegative() || Most.uge(MaxSpan - 1))
      Plan.Least = Least;
    if ((Most - Plan.Least).uge(MaxSpan - 1))
      return std::nullopt;
    Plan.Span = (Most - Plan.Least).getZExtValue() + 1;
  }

  // LLVM tests for a dominant destination first, which is faster than any
  // table.
  uint64_t Total = 0, Heaviest = 0;
  for (auto [Successor, Weight] : zip(successors(&Switch), Weights)) {
    Total += Weight;
    Heaviest = std::max(Heaviest, Plan.Weights[Successor] += Weight);
  }
  if (2 * Heaviest > Total)
    return std::nullopt;
  return Plan;
}

/// The table holds addresses, or with \p Relative distances from itself.
static GlobalVariable *makeTable(const Dispatch &Plan, bool EndsInDefault,
                                 bool Relative) {
  Function &F = *Plan.Switch->getFunction();
  Type *Address = Type::getInt64Ty(F.getContext());
  Type *Entry = Relative ? Type::getInt32Ty(F.getContext())
                         : cast<Type>(PointerType::getUnqual(F.getContext()));
  auto *Array = ArrayType::get(Entry, Plan.Span + EndsInDefault);
  auto *Table = new GlobalVariable(*F.getParent(), Array, /*isConstant=*/true,
                                   GlobalValue::PrivateLinkage,
                                   /*Initializer=*/nullptr, "dispatch");
  auto EntryFor = [&](BasicBlock *Target) -> Constant * {
    Constant *Label = BlockAddress::get(&F, Target);
    if (!Relative)
      return Label;
    return ConstantExpr::getTrunc(
        ConstantExpr::getSub(ConstantExpr::getPtrToInt(Label, Address),
                             ConstantExpr::getPtrToInt(Table, Address)),
        Entry);
  };
  std::vector<Constant *> Entries(Array->getNumElements(),
                                  EntryFor(Plan.Switch->getDefaultDest()));
  for (auto Case : Plan.Switch->cases())
    Entries[(Case.getCaseValue()->getValue() - Plan.Least).getZExtValue()] =
        EntryFor(Case.getCaseSuccessor());
  Table->setInitializer(ConstantArray::get(Array, Entries));
  Table->setComdat(F.getComdat());
  return Table;
}

static void threadDispatch(const Dispatch &Plan, bool Relative) {
  SwitchInst &Switch = *Plan.Switch;
  IRBuilder<> Builder(&Switch);
  Value *Index = Switch.getCondition();
  if (!Plan.Least.isZero())
    Index = Builder.CreateSub(Index, Builder.getInt(Plan.Least));
  bool MayMiss =
      !isa<UnreachableInst>(*Switch.getDefaultDest()->getFirstNonPHIOrDbg()) &&
      isUIntN(Plan.Least.getBitWidth(), Plan.Span);
  if (MayMiss)
    Index = Builder.CreateBinaryIntrinsic(
        Intrinsic::umin, Index, ConstantInt::get(Index->getType(), Plan.Span));
  GlobalVariable *Table = makeTable(Plan, MayMiss, Relative);
  Type *Entry = Table->getValueType()->getArrayElementType();
  Value *Loaded = Builder.CreateLoad(
      Entry, Builder.CreateInBoundsGEP(
                 Entry, Table,
                 Builder.CreateZExtOrTrunc(Index, Builder.getInt64Ty())));
  IndirectBrInst *Jump = Builder.CreateIndirectBr(
      Relative ? Builder.CreatePtrAdd(Table, Loaded) : Loaded);

  uint64_t Scale = *max_element(make_second_range(Plan.Weights)) / UINT32_MAX;
  SmallVector<uint32_t> Weights;
  for (auto [Target, Weight] : Plan.Weights) {
    Jump->addDestination(Target);
    Weights.push_back(Weight / (Scale + 1));
  }
  setBranchWeights(*Jump, Weights, /*IsExpected=*/false);

  // The jump has one edge where the switch may have had several.
  SmallPtrSet<BasicBlock *, 16> Seen;
  for (BasicBlock *Target : successors(&Switch))
    if (!Seen.insert(Target).second)
      Target->removePredecessor(Switch.getParent(), /*KeepOneInputPHIs=*/true);
  Switch.eraseFromParent();
}

/// Hardened code avoids indirect jumps, or signs or checks their targets. Code
/// in an explicit section may be copied, or placed far from any table. So may
/// all code in the large code model.
static bool forbidsTables(const Function &F) {
  StringRef Features = F.getFnAttribute("target-features").getValueAsString();
  return F.getFnAttribute("no-jump-tables").getValueAsBool() ||
         F.hasSection() || F.getParent()->getCodeModel() == CodeModel::Large ||
         Features.contains("+retpoline") || Features.contains("+lvi-cfi") ||
         F.hasFnAttribute("aarch64-jump-table-hardening") ||
         F.hasFnAttribute("ptrauth-indirect-gotos");
}

PreservedAnalyses DispatchPass::run(Function &F, FunctionAnalysisManager &AM) {
  std::optional<Hotness> Heat = Hotness::get(F, AM);
  if (!Heat || forbidsTables(F))
    return PreservedAnalyses::all();

  SmallVector<Dispatch, 1> Plans;
  for (BasicBlock &BB : F) {
    auto *Switch = dyn_cast<SwitchInst>(BB.getTerminator());
    if (!Switch || !Heat->isInTop(HotPercent, BB) ||
        !AM.getResult<LoopAnalysis>(F).getLoopFor(&BB))
      continue;
    std::optional<Dispatch> Plan = planDispatch(*Switch);
    if (!Plan)
      continue;
    Plans.push_back(std::move(*Plan));
    if (wantsRemarks(F.getContext(), pass::Dispatch))
      emitRemark(
          OptimizationRemark(pass::Dispatch, name::ThreadedSwitch, Switch)
              << "made a computed goto of a hot switch with "
              << RemarkKey(key::NumCases, Switch->getNumCases()) << " cases",
          Heat->of(BB));
  }
  // A table of addresses saves an addition, but needs relocating. The system's
  // dynamic loader does that before any code runs. Without that loader, this
  // function may itself be the code that applies relocations.
  bool Relative = !Link.isInSharedRuntime("memcpy") ||
                  !AM.getResult<TargetLibraryAnalysis>(F).has(LibFunc_memcpy);
  NumThreaded += Plans.size();
  for (const Dispatch &Plan : Plans)
    threadDispatch(Plan, Relative);
  return Plans.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}
