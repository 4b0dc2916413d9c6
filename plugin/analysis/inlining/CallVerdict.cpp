//===- CallVerdict.cpp - Why a call is or is not inlined ------------------===//

#include "plugin/analysis/inlining/CallVerdict.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace linktune;

static constexpr StringLiteral VerdictKind = "linktune.verdict";

/// By Obstacle.
static constexpr StringLiteral Names[] = {"none",
                                          "noinline",
                                          "optnone",
                                          "minsize",
                                          "interposable",
                                          "target-features",
                                          "incompatible",
                                          "recursive",
                                          "stack-frame",
                                          "external",
                                          "not-imported",
                                          "over-budget",
                                          "too-large",
                                          "indirect",
                                          "no-leading-target",
                                          "target-unavailable",
                                          "disabled",
                                          "late"};
static_assert(std::size(Names) == size_t(Obstacle::Late) + 1);

static StringRef nameOf(Obstacle Why) { return Names[size_t(Why)]; }

SmallVector<RemarkKey, 5> linktune::keysOf(const CallVerdict &Verdict) {
  SmallVector<RemarkKey, 5> Keys;
  auto AddFigure = [&](StringRef Key, double Figure) {
    Keys.emplace_back(Key, formatv("{0:f2}", Figure).str());
  };
  if (Verdict.Why != Obstacle::None)
    Keys.emplace_back("Reason", nameOf(Verdict.Why));
  if (Verdict.Cycles) {
    AddFigure("CyclesSaved", Verdict.Cycles);
    Keys.emplace_back("BytesAdded", int64_t(Verdict.Bytes));
  }
  if (Verdict.Why == Obstacle::OverBudget)
    AddFigure("GainPerByteNeeded", Verdict.Bar);
  if (Verdict.Why == Obstacle::NoLeadingTarget ||
      Verdict.Why == Obstacle::TargetUnavailable) {
    AddFigure("LeadingShare", Verdict.Bar);
    if (!Verdict.Detail.empty())
      Keys.emplace_back("LeadingTarget", Verdict.Detail);
  }
  return Keys;
}

void linktune::leaveVerdict(CallBase &Call, const CallVerdict &Verdict) {
  LLVMContext &Context = Call.getContext();
  double Figures[] = {Verdict.Cycles, Verdict.Bytes, Verdict.Bar};
  Call.setMetadata(
      VerdictKind,
      MDNode::get(Context, {MDString::get(Context, nameOf(Verdict.Why)),
                            MDString::get(Context, Verdict.Detail),
                            ConstantAsMetadata::get(
                                ConstantDataArray::get(Context, Figures))}));
}

std::optional<CallVerdict> linktune::verdictOn(const CallBase &Call) {
  const MDNode *MD = Call.getMetadata(VerdictKind);
  if (!MD)
    return std::nullopt;
  auto Text = [&](unsigned I) {
    return cast<MDString>(MD->getOperand(I))->getString();
  };
  auto Figure = [&](unsigned I) {
    Constant *All = mdconst::extract<Constant>(MD->getOperand(2));
    return cast<ConstantFP>(All->getAggregateElement(I))
        ->getValueAPF()
        .convertToDouble();
  };
  return CallVerdict{Obstacle(find(Names, Text(0)) - Names), Text(1).str(),
                     Figure(0), Figure(1), Figure(2)};
}
