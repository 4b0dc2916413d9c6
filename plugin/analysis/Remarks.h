//===- Remarks.h - Remarks whose hotness is the count -----------*- C++ -*-===//
//
// OptimizationRemarkEmitter works hotness out from block frequencies, which are
// stale or missing while counts are being changed, and costs a walk of the
// function each time. A pass of Linktune's knows the count, and says so.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_REMARKS_H
#define LINKTUNE_PLUGIN_ANALYSIS_REMARKS_H

#include "plugin/remarks/Schema.h"
#include "llvm/IR/DiagnosticInfo.h"

namespace linktune {

/// How often some place in the program runs.
struct PlaceCount {
  double Count = 0;
  /// Whether the estimate had a part in it.
  bool Estimated = false;
};

/// Whether anything listens to the remarks of \p PassName.
bool wantsRemarks(llvm::LLVMContext &Context, llvm::StringRef PassName);

/// The file in which remarks are being saved, if any.
std::optional<llvm::StringRef> remarksFile(const llvm::LLVMContext &Context);

using RemarkKey = llvm::DiagnosticInfoOptimizationBase::Argument;

/// Emits \p Remark with \p Place as its hotness, unless that is below the
/// user's threshold. \p Unspoken keys go into the record but not into the
/// message, and so does "Counts", which says "measured" or "estimated".
void emitRemark(llvm::DiagnosticInfoIROptimization &Remark, PlaceCount Place,
                llvm::ArrayRef<RemarkKey> Unspoken = {});
inline void emitRemark(llvm::DiagnosticInfoIROptimization &&Remark,
                       PlaceCount Place,
                       llvm::ArrayRef<RemarkKey> Unspoken = {}) {
  emitRemark(Remark, Place, Unspoken);
}

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_REMARKS_H
