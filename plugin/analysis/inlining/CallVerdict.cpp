//===- CallVerdict.cpp - Why a call is or is not inlined ------------------===//

#include "plugin/analysis/inlining/CallVerdict.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::schema;

SmallVector<RemarkKey, 5> linktune::keysOf(const CallVerdict &Verdict) {
  SmallVector<RemarkKey, 5> Keys;
  auto AddFigure = [&](StringRef Key, double Figure) {
    Keys.emplace_back(Key, formatv("{0:f2}", Figure).str());
  };
  if (Verdict.Why != Obstacle::None)
    Keys.emplace_back(key::Reason, nameOf(Verdict.Why));
  if (Verdict.Cycles) {
    AddFigure(key::CyclesSaved, Verdict.Cycles);
    Keys.emplace_back(key::BytesAdded, int64_t(Verdict.Bytes));
  }
  if (Verdict.Why == Obstacle::OverBudget)
    AddFigure(key::GainPerByteNeeded, Verdict.Figure);
  if (Verdict.Why == Obstacle::StackFrame) {
    Keys.emplace_back(key::Cause, Verdict.Detail);
    Keys.emplace_back(key::LocalBytes, uint64_t(Verdict.Figure));
  }
  if (Verdict.Why == Obstacle::NoLeadingTarget ||
      Verdict.Why == Obstacle::TargetUnavailable) {
    AddFigure(key::LeadingShare, Verdict.Figure);
    if (!Verdict.Detail.empty())
      Keys.emplace_back(key::LeadingTarget, Verdict.Detail);
  }
  return Keys;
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
  return CallVerdict{obstacleNamed(Text(0)),
                     Text(1).str(),
                     Figure(0),
                     Figure(1),
                     Figure(2),
                     Figure(3)};
}
