//===- LLVMDefaults.h - Other defaults for LLVM's options -------*- C++ -*-===//

#ifndef LINKTUNE_LTO_PLAN_LLVMDEFAULTS_H
#define LINKTUNE_LTO_PLAN_LLVMDEFAULTS_H

#include "lto/plan/Options.h"
#include "llvm/ADT/StringRef.h"
#include <vector>

namespace linktune {

class SampleProfile;

/// A value for one of LLVM's options, for when the user has given it none.
struct LLVMDefault {
  llvm::StringRef Name, Value;
};
using LLVMDefaults = std::vector<LLVMDefault>;

/// These suit LLVM's sample loader to \p Profile.
LLVMDefaults loaderDefaults(const SampleProfile &Profile);

/// These suit the passes of a link to the counts that Linktune will write.
LLVMDefaults passDefaults(const Options &Opts, bool HasSamples);

/// A module with an import list imports no variable that its own code reads.
/// LLVM would assume that it does, hide a read-only one, and fail to link. The
/// cache key misses this setting, so it must not depend on whether there are
/// lists.
inline constexpr LLVMDefault ListDefault = {"propagate-attrs", "false"};

/// Tells the jobs of a distributed link that they may not assumeOrdinary(). A
/// job gets nothing from its link but the index, and this is the one flag there
/// that an option sets. It only lets a memory profile's hints through.
inline constexpr LLVMDefault CarefulJobsDefault = {"supports-hot-cold-new",
                                                   "true"};

} // namespace linktune

#endif // LINKTUNE_LTO_PLAN_LLVMDEFAULTS_H
