//===- Remarks.cpp - Remarks whose hotness is the count -------------------===//

#include "plugin/analysis/Remarks.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Remarks/RemarkStreamer.h"
#include <cmath>

using namespace llvm;
using namespace linktune;
using namespace linktune::schema;

bool linktune::wantsRemarks(LLVMContext &Context, StringRef PassName) {
  remarks::RemarkStreamer *File = Context.getMainRemarkStreamer();
  return (File && File->matchesFilter(PassName)) ||
         Context.getDiagHandlerPtr()->isAnyRemarkEnabled(PassName);
}

std::optional<StringRef> linktune::remarksFile(const LLVMContext &Context) {
  const remarks::RemarkStreamer *File = Context.getMainRemarkStreamer();
  return File ? File->getFilename() : std::nullopt;
}

void linktune::emitRemark(DiagnosticInfoIROptimization &Remark,
                          PlaceCount Place, ArrayRef<RemarkKey> ExtraKeys) {
  const Function &F = Remark.getFunction();
  LLVMContext &Context = F.getContext();
  if (Context.isDiagnosticsHotnessThresholdSetFromPSI())
    Context.setDiagnosticsHotnessThreshold(
        ProfileSummaryInfo(*F.getParent()).getOrCompHotCountThreshold());

  uint64_t Hotness = std::llround(std::min(Place.Count, 1e18));
  if (Hotness < Context.getDiagnosticsHotnessThreshold())
    return;
  Remark.setHotness(Hotness);
  Remark << ore::setExtraArgs();
  for (const RemarkKey &Key : ExtraKeys)
    Remark << Key;
  Remark << ore::NV(key::Counts, Place.Estimated ? Estimated : Measured);
  Context.diagnose(Remark);
}
