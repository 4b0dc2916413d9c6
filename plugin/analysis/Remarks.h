//===- Remarks.h - Remarks whose hotness is the count -----------*- C++ -*-===//
//
// OptimizationRemarkEmitter derives hotness from block frequencies. Those are
// stale or missing while counts are being changed, and recomputing them costs a
// walk of the function. Linktune's passes already know the count, so they emit
// remarks through these helpers instead.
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
  /// Whether the count is partly estimated, rather than measured.
  bool Estimated = false;
};

/// Whether the remarks of \p PassName are being printed or saved.
bool wantsRemarks(llvm::LLVMContext &Context, llvm::StringRef PassName);

/// The file in which remarks are being saved, if any.
std::optional<llvm::StringRef> remarksFile(const llvm::LLVMContext &Context);

using RemarkKey = llvm::DiagnosticInfoOptimizationBase::Argument;

/// Emits \p Remark with \p Place as its hotness, unless that is below the
/// user's threshold. The keys in \p ExtraKeys are saved with the remark, but
/// are not part of its message. The same goes for the key "Counts", whose value
/// is "measured" or "estimated".
void emitRemark(llvm::DiagnosticInfoIROptimization &Remark, PlaceCount Place,
                llvm::ArrayRef<RemarkKey> ExtraKeys = {});
inline void emitRemark(llvm::DiagnosticInfoIROptimization &&Remark,
                       PlaceCount Place,
                       llvm::ArrayRef<RemarkKey> ExtraKeys = {}) {
  emitRemark(Remark, Place, ExtraKeys);
}

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_REMARKS_H
