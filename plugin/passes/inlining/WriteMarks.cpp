//===- WriteMarks.cpp - Leaves notes for the inliners ---------------------===//

#include "plugin/passes/inlining/WriteMarks.h"
#include "plugin/analysis/inlining/StackFrame.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace linktune;

void linktune::noteStack(Function &F) {
  StackUse Used = StackFrame(F).Peak;
  F.addFnAttr(LocalsMark, std::to_string(Used.Locals));
  F.addFnAttr(SavedMark, std::to_string(Used.Saved));
}

void linktune::markRecursion(Function &F, Recursion Ways) {
  for (StringRef Mark : {CycleMark, OpenMark, PossibleMark})
    F.removeFnAttr(Mark);
  if (Ways.Cycle)
    F.addFnAttr(CycleMark, std::to_string(Ways.Cycle));
  if (Ways.IsOpen)
    F.addFnAttr(OpenMark);
  if (Ways.IsPossible)
    F.addFnAttr(PossibleMark);
}

void linktune::leaveVerdict(CallBase &Call, const CallVerdict &Verdict) {
  LLVMContext &Context = Call.getContext();
  double Figures[] = {Verdict.Cycles, Verdict.Bytes, Verdict.Figure,
                      Verdict.Wanted};
  Call.setMetadata(
      VerdictKind,
      MDNode::get(Context, {MDString::get(Context, nameOf(Verdict.Why)),
                            MDString::get(Context, Verdict.Detail),
                            ConstantAsMetadata::get(
                                ConstantDataArray::get(Context, Figures))}));
}
