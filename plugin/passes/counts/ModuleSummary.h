//===- ModuleSummary.h - Where a module keeps its summary -------*- C++ -*-===//
//
// LLVM reads the profile summary from a module flag, and refuses to link two
// modules whose flags differ, before any plugin has run. So an object carries
// its summary in named metadata, which merges, and the link moves it back.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_COUNTS_MODULESUMMARY_H
#define LINKTUNE_PLUGIN_PASSES_COUNTS_MODULESUMMARY_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/PassManager.h"
#include "llvm/IR/ProfileSummary.h"

namespace linktune {

/// The distinct summaries that \p M was compiled with, its own first. They
/// have not been checked.
llvm::SmallVector<llvm::Metadata *, 1> compiledSummaries(const llvm::Module &M);

/// Makes \p Summary the only summary of \p M. Null leaves it with none.
void replaceSummary(llvm::Module &M, llvm::Metadata *Summary);

/// Moves the summary of \p M from its flag into named metadata.
void moveSummaryFromFlag(llvm::Module &M);

/// Makes ProfileSummaryInfo read the flag again, and leaves it cached, which is
/// the only way that function passes can see it.
void refreshSummaryInfo(llvm::Module &M, llvm::ModuleAnalysisManager &AM);

/// The metadata for \p Summary, in LLVM's current layout.
inline llvm::Metadata *toMetadata(llvm::ProfileSummary Summary,
                                  llvm::LLVMContext &Context) {
  return Summary.getMD(Context);
}

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_COUNTS_MODULESUMMARY_H
