//===- SourcePlaces.h - Maps IR back to source functions --------*- C++ -*-===//
//
// After inlining, one function in the IR holds code from many source functions.
// Profiles and users both refer to the source functions, so these helpers find
// them from the debug information.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_SOURCEPLACES_H
#define LINKTUNE_PLUGIN_ANALYSIS_SOURCEPLACES_H

#include "plugin/analysis/Remarks.h"
#include "plugin/profile/Values.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"

namespace linktune {

/// The source function that \p Loc is in.
inline const llvm::DISubprogram *functionOf(const llvm::DILocation &Loc) {
  return Loc.getScope()->getSubprogram();
}

/// The name by which a profile knows \p Source.
llvm::StringRef profileName(const llvm::DISubprogram &Source);
llvm::StringRef profileName(const llvm::Function &F);

/// The counts of \p Kind that the recording made for the values at \p I. Empty
/// if there are none, or if \p Values is null.
llvm::ArrayRef<double> seenAt(const llvm::Instruction &I, Measure Kind,
                              const ProfileValues *Values);

/// The key "SourceFunction", with the name and the place of \p Source.
RemarkKey sourceFunctionKey(const llvm::DISubprogram &Source);

/// The innermost location that is not in a system header, among \p Loc and the
/// calls through which it was inlined. Null if there is none.
const llvm::DILocation *usersLine(const llvm::DILocation &Loc);

/// Adds the keys that say where a call at \p Loc is written: "SourceFunction",
/// and "InlinedAt" with "InlinedIn" for each call out to usersLine().
void addPlaceKeys(const llvm::DILocation *Loc,
                  llvm::SmallVectorImpl<RemarkKey> &Keys);

/// Identifies a call in the source, and is the same for all copies of it: the
/// caller, the line, the column and the callee.
using SourceCall =
    std::tuple<llvm::StringRef, unsigned, unsigned, llvm::StringRef>;
SourceCall sourceCall(const llvm::DILocation &Site,
                      const llvm::DISubprogram &Callee);

/// Visits each call that has been inlined into \p F and has left code there,
/// with the first such instruction in reverse post-order.
void forEachInlinedCall(
    const llvm::Function &F,
    llvm::function_ref<void(const llvm::DILocation &Site,
                            const llvm::DISubprogram &Callee,
                            const llvm::Instruction &First)>
        Visit);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_SOURCEPLACES_H
