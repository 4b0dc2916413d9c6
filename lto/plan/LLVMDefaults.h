//===- LLVMDefaults.h - Other defaults for LLVM's options -------*- C++ -*-===//
//
// Chooses the values that Linktune gives to LLVM's options, unless the user has
// set them. docs/reference/options.md lists them.
//
//===----------------------------------------------------------------------===//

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

/// The defaults for LLVM's sample loader, given the kind of \p Profile.
LLVMDefaults loaderDefaults(const SampleProfile &Profile);

/// The defaults for the passes of a link, given the counts that Linktune will
/// write.
LLVMDefaults passDefaults(const Options &Opts, bool HasSamples);

/// Needed with import lists. A module that has a list does not import the
/// variables that its own code reads. LLVM's attribute propagation assumes that
/// it does, and internalises a read-only variable, so the link would fail. The
/// cache key does not cover this setting, so it must not depend on whether any
/// module has a list.
inline constexpr LLVMDefault ListDefault = {"propagate-attrs", "false"};

/// Tells the jobs of a distributed link that they may not assumeOrdinary(). A
/// job gets nothing from its link but the index, and this is the only flag in
/// the index that an option can set. Its own effect is only to enable the
/// allocation hints of a memory profile.
inline constexpr LLVMDefault CarefulJobsDefault = {"supports-hot-cold-new",
                                                   "true"};

} // namespace linktune

#endif // LINKTUNE_LTO_PLAN_LLVMDEFAULTS_H
